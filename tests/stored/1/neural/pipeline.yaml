format_version: 1
model: model
retrain: [tokenizer, crf]
steps:
  - tokenizer
  - crf
  - annotator: bilstm
    params: {gate: crf, width: 16, batch_words: 30, learning_rate: 0.02}
  - name: tagger
    annotator: transformer
    params:
      encoder: encoder
      gate: crf
      scheme: bioes
      respell: true
      layers: 1
      pack: false
      epochs: 8
      batch_size: 2
      accumulation: 1
      learning_rate: 0.005
  - annotator: fusion
    params: {strategy: product, sources: [crf, bilstm, tagger], weights: [0.4, 0.3, 0.3]}
