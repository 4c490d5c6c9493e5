format_version: 1
description: ''
model: .
steps:
- name: tokenizer
  annotator: tokenizer
  params: {}
- name: crf
  annotator: crf
  params:
    c1: 0.05
    c2: 1.0
    iterations: 80
    empty_share: 0.25
    seed: 13
    min_confidence: 0.4
- name: bilstm
  annotator: bilstm
  params:
    gate: crf
    gate_threshold: 0.02
    epochs: 8
    width: 16
    batch_words: 30
    learning_rate: 0.02
    empty_share: 0.05
    seed: 13
- name: tagger
  annotator: transformer
  params:
    gate: crf
    gate_threshold: 0.02
    encoder: encoder
    head: linear
    fine_tuned: false
    scheme: bioes
    layers: 1
    respell: true
    epochs: 8
    batch_size: 2
    accumulation: 1
    learning_rate: 0.005
    max_subwords: 512
    pack: false
    empty_share: 1.0
    hard_share: null
    seed: 13
    later_epochs: 1
    device: auto
    checkpoint_minutes: 5.0
- name: fusion
  annotator: fusion
  params:
    sources:
    - crf
    - bilstm
    - tagger
    strategy: product
    weights:
    - 0.4
    - 0.3
    - 0.3
    boost: 0.15
    threshold: 0.5
