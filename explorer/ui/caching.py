"""Compress responses, and static files only once."""

import gzip
import threading
from functools import lru_cache

from flask import Response, request

_YEAR = 365 * 24 * 3600
_SMALLEST = 1500  # anything less fits one packet anyway
_compressing = threading.Lock()  # so that a class arriving together waits for one compression


@lru_cache(maxsize=64)
def _compressed_once(body: bytes) -> bytes:
    return gzip.compress(body, 7)


def compress_and_cache(response: Response) -> Response:
    if response.status_code != 200 or request.blueprint == "transfers":
        return response
    static = "/assets-" in request.path or "/_dash-component-suites/" in request.path
    if static:
        response.headers["Cache-Control"] = f"public, max-age={_YEAR}, immutable"
    response.vary.add("Accept-Encoding")
    response.direct_passthrough = False
    body = response.get_data()
    if request.accept_encodings["gzip"] and len(body) > _SMALLEST:
        if static:
            with _compressing:
                response.set_data(_compressed_once(body))
        else:
            response.set_data(gzip.compress(body, 1))
        response.content_encoding = "gzip"
    return response
