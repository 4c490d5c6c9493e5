format_version: 1
description: ''
model: .
steps:
- name: tokenizer
  annotator: tokenizer
  params: {}
- name: bilstm
  annotator: bilstm
  params:
    gate: null
    gate_threshold: 0.02
    epochs: 8
    width: 16
    networks: 2
    batch_words: 30
    learning_rate: 0.02
    empty_share: 0.05
    seed: 13
- name: coder
  annotator: coder
  params:
    code_list: null
    terms: null
    alternatives: 5
