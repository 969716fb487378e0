"""A LlamaIndex post-processor. It needs the extra `llama-index`."""

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle
from pydantic import Field

from ._nowline import Nowline

FIELDS = ("created_at", "valid_from", "valid_until", "key")


class NowlinePostprocessor(BaseNodePostprocessor):
    """Drops expired and superseded nodes and applies the decay, by the dates in their metadata."""

    nowline: Nowline = Field(default_factory=Nowline, exclude=True)
    alpha: float = 0.7
    half_life_days: float = 90
    top_n: int | None = None

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        candidates = [
            {
                "id": str(place),
                "text": one.get_content(),
                "similarity": one.score,
                **{name: one.metadata.get(name) for name in FIELDS},
            }
            for place, one in enumerate(nodes)
        ]
        question = query_bundle.query_str if query_bundle else None
        ranked = self.nowline.rerank(
            candidates,
            text=question,
            k=self.top_n,
            alpha=self.alpha,
            half_life_days=self.half_life_days,
        )
        return [NodeWithScore(node=nodes[int(hit.id)].node, score=hit.score) for hit in ranked.hits]
