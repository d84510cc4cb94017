"""Real responses, read from the reference data's `markets` folder, for `Markets(Recordings(folder))`."""

import csv
import gzip
import io
from datetime import date

from testbed.market_files import encoded, naver_chart, rss, yahoo_chart

_DOCUMENTS = {
    "nvda-20250126.htm": "nvda-10-k-2025-02-26",
    "nvda-20250727.htm": "nvda-10-q-2025-08-27",
    "aapl-20240928.htm": "aapl-10-k-2024-11-01",
    "aapl-20250628.htm": "aapl-10-q-2025-08-01",
}


class Recordings:
    """Most prices were recorded as CSV exports, and are served in the form of the service they came from."""

    def __init__(self, folder):
        self._folder = folder

    def sec(self, path):
        *_, parent, name = path.split("/")
        if name in _DOCUMENTS:
            return self._read(f"sec/documents/{_DOCUMENTS[name]}.html")
        return self._read(f"sec/{parent}/{name}") or self._read(f"sec/{name}")

    def dart(self, name, query):
        if name == "corpCode.xml":
            return self._read("dart/corpCode/CORPCODE_listed.xml")
        key = "_".join(query[part] for part in ("corp_code", "bsns_year", "reprt_code", "fs_div") if part in query)
        return self._read(f"dart/{name.removesuffix('.json')}/{key}.json")

    def yahoo(self, symbol):
        rows = self._prices(f"us_ohlcv/{symbol}", "Date", "Close", "Adj Close")
        rows = rows or self._prices(f"adjusted_close/{symbol}", "date", "close")
        return rows and yahoo_chart(rows, [(date(2024, 6, 10), 10)] if symbol == "NVDA" else [])

    def naver_chart(self, symbol):
        rows = self._prices("adjusted_close/KS11", "date", "close") if symbol == "KOSPI" else None
        rows = rows or self._prices(f"kr_ohlcv/{symbol}", "날짜", "종가")
        return self._read(f"prices/naver_fchart_{symbol}.xml") or naver_chart(rows)

    def yahoo_news(self, symbol):
        return self._read(f"news/yahoo_rss_{symbol}.xml") or rss([])

    def naver_news(self, name):
        return self._read("news/naver_news_search_samsung.json") if name == "삼성전자" else encoded({"items": []})

    def _prices(self, name, day, *columns):
        rows = csv.DictReader(io.StringIO((self._read(f"prices/{name}.csv") or b"").decode("utf-8-sig")))
        return [(date.fromisoformat(row[day]), *(float(row[it]) for it in columns)) for row in rows if row[columns[0]]]

    def _read(self, name):
        plain, packed = self._folder / name, self._folder / f"{name}.gz"
        if packed.is_file():
            return gzip.decompress(packed.read_bytes())
        return plain.read_bytes() if plain.is_file() else None
