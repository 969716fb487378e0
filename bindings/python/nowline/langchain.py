"""A LangChain retriever over a nowline collection. It needs the extra `langchain`."""

from typing import Any

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.retrievers import BaseRetriever
from pydantic import Field

from ._nowline import Nowline


class NowlineRetriever(BaseRetriever):
    collection: str
    k: int = 4
    nowline: Nowline = Field(default_factory=Nowline)
    # The model that made the collection's vectors, if it has any.
    embeddings: Embeddings | None = None
    # More arguments of `search`, such as filter.
    search_kwargs: dict[str, Any] = Field(default_factory=dict)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Document]:
        vector = self.embeddings.embed_query(query) if self.embeddings else None
        documents = []
        for hit in self.nowline.search(
            self.collection, query, k=self.k, vector=vector, **self.search_kwargs
        ).hits:
            ours = {
                name: value
                for name, value in hit.to_dict().items()
                if name not in ("text", "metadata")
            }
            documents.append(
                Document(id=hit.id, page_content=hit.text, metadata=hit.metadata | ours)
            )
        return documents
