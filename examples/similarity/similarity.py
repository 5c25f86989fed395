"""Ranks sentences by how close they are in meaning to a question, with all-MiniLM-L6-v2.

The model is by Sentence Transformers, under the Apache 2.0 licence, in Xenova's export to ONNX.
"""

from typing import Any

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from ray import serve
from starlette.requests import Request
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"


@serve.deployment
class Ranker:
    def __init__(self) -> None:
        self.model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
        self.top = 1

    def reconfigure(self, config: dict[str, int]) -> None:
        self.top = config["top"]

    def embed(self, sentences: list[str]) -> numpy.ndarray:
        encodings = self.tokenizer.encode_batch(sentences)
        ids = numpy.array([each.ids for each in encodings])
        mask = numpy.array([each.attention_mask for each in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)}
        vectors = (self.model.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)

    async def __call__(self, request: Request) -> list[dict[str, Any]]:
        body = await request.json()
        question, *candidates = self.embed([body["question"], *body["sentences"]])
        scores = [round(float(question @ each), 2) for each in candidates]
        ranked = sorted(zip(scores, body["sentences"], strict=True), reverse=True)
        return [{"sentence": sentence, "score": score} for score, sentence in ranked[: self.top]]


app = Ranker.bind()
