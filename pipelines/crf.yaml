format_version: 1
description: A linear-chain CRF over word features.
input: ${examples}
output: ${cwd}/out
corpus:
  - ${data}/cantemist/train-set
  - ${data}/cantemist/dev-set1
dev: ${data}/cantemist/dev-set2
model: ${cwd}/models/crf
bundled: fast
steps:
  - name: tokenizer
    annotator: tokenizer
  - name: crf
    annotator: crf
