from pathlib import Path

import numpy as np
import pytest
from support import covered, invented_corpus, invented_documents, write

from cantemist_uima import Pipeline
from cantemist_uima.annotators.bilstm.inputs import Vocabulary
from cantemist_uima.core.lexicon import Lexicon
from cantemist_uima.core.mentions import mention_spans
from cantemist_uima.core.scores import score_spans
from cantemist_uima.pipeline.spec import read_spec
from cantemist_uima.pipeline.training import train_pipeline

torch = pytest.importorskip("torch", reason="needs the transformers extra")


def test_it_learns_and_reads_any_length():
    steps = "steps: [tokenizer, {annotator: bilstm, params: {width: 16, batch_words: 30, learning_rate: 0.02}}]"
    spec = read_spec(write(Path("own.yaml"), steps))
    train_pipeline(spec, invented_corpus(), [], spec.model)
    pipeline = Pipeline.load("own.yaml")
    assert score_spans((spans, mention_spans(pipeline(text))) for text, spans in invented_documents(8, seed=1)).f1 > 0.9
    assert covered(pipeline("Acude por dolor " * 1000 + "se confirma melanoma en la pieza"))[-1] == "melanoma"
    assert covered(pipeline("")) == []


def test_a_padded_sentence_scores_as_it_does_alone():
    from cantemist_uima.annotators.bilstm.network import Network, _padded

    lexicon = Lexicon({"b\tc": 3}, {"b": 4}, [], [])
    vocabulary = Vocabulary(["O", "S-X"], ["w=a", "w=b"], ["a", "c"], lexicon)
    network = Network(vocabulary, np.eye(2, dtype=np.float32), 4).eval()
    batch = [(vocabulary.inputs(list(words), lexicon), [], 1) for words in ("abcab", "bca")]
    together = network(**_padded(batch), lengths=torch.tensor([5, 3]))
    assert torch.allclose(together[:3, 1], network(**_padded(batch[1:]))[:, 0], atol=1e-6)
