"""A small BiLSTM over word vectors: trained in torch, run on ONNX Runtime."""
