format_version: 1
model: model
steps:
  - tokenizer
  - annotator: bilstm
    params: {networks: 2, width: 16, batch_words: 30, learning_rate: 0.02}
  - coder
