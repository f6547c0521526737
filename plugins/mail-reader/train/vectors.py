"""Distil a multilingual sentence encoder into one small vector for each common word.

usage: vectors.py OUT

A word lies near its translations and its kin, so what the reader learns of "concert" holds for "Konzert" and
"recital". The words come from the vocabularies of pretrained models, never from mail.
"""

import re
import sys
import unicodedata
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from formats import WIDTH, Floats, word_hash, write_vectors

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "google-bert/bert-base-uncased"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
WORD = re.compile("[A-Za-zÄÖÜÉäöüßàâçéèêëîïôùûáíóúñ]{2,}|[aiyoeu]")
BATCH = 1024


def fold(word: str) -> str:
    """Spell a word as the reader's tokenizer does: in lower case and without accents."""
    return "".join(c for c in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(c))


def whole_words(model: str) -> list[str]:
    """List the whole words of a model's vocabulary, the commonest first."""
    vocabulary = AutoTokenizer.from_pretrained(model).get_vocab()
    return [piece for piece in sorted(vocabulary, key=vocabulary.__getitem__) if WORD.fullmatch(piece)]


def encode(words: list[str]) -> Floats:
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
    pieces = tokenizer(words)["input_ids"]
    vectors = np.zeros((len(words), model.config.hidden_size))
    for length in {len(p) for p in pieces}:  # words of one length need no padding
        rows = [i for i, p in enumerate(pieces) if len(p) == length]
        for at in range(0, len(rows), BATCH):
            batch = rows[at : at + BATCH]
            with torch.inference_mode(), torch.autocast("cpu", dtype=torch.bfloat16):
                states = model(torch.tensor([pieces[i] for i in batch])).last_hidden_state
            vectors[batch] = states.float().mean(1).numpy()
    return vectors


def shrink(vectors: Floats, sample: int) -> Floats:
    """Keep the directions in which the first few vectors differ most, and give all one length."""
    centred = vectors - vectors[:sample].mean(0)
    _, spread, directions = np.linalg.svd(centred[:sample], full_matrices=False)
    small: Floats = centred @ directions[:WIDTH].T / np.sqrt(spread[:WIDTH])
    small /= np.linalg.norm(small, axis=1, keepdims=True)
    return small


def main() -> None:
    english = whole_words(ENGLISH)
    words: dict[int, str] = {}
    for word in english + whole_words(MULTILINGUAL):
        words.setdefault(word_hash(fold(word)), word)
    write_vectors(Path(sys.argv[1]), list(words), shrink(encode(list(words.values())), len(english)))


if __name__ == "__main__":
    main()
