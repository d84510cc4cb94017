"""Time and memory of `gotgan import` on 10,000 and 100,000 rows, from starting the command to its exit."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, datetime, timedelta
from pathlib import Path

GOTGAN = Path(sys.executable).with_name("gotgan")
SMALL, LARGE = 10_000, 100_000
TARGET_SECONDS, TARGET_MEGABYTES, TARGET_RATIO = 5, 400, 12
SHOPS = ("마트", "약국", "분식", "주유소", "커피", "정육점", "내과의원", "서점")


def movements(count):
    """Ten years, one row in ten from a merchant seen nowhere else. Yields moment, merchant and signed amount."""
    chance = random.Random(count)
    start, step = datetime.combine(date(2016, 7, 1), datetime.min.time()), 3650 * 86_400 // count
    for row in range(count):
        moment = start + timedelta(seconds=row * step + chance.randrange(1, step))
        branch = row if row % 10 == 0 else chance.randrange(300)
        if row % 40 == 0:
            yield moment, "급여", 3_000_000
        else:
            yield moment, f"{chance.choice(SHOPS)} {branch}호점", -chance.randrange(10, 1_500) * 100


def write_bank_csv(path, count):
    with path.open("w", encoding="cp949", newline="") as file:
        table, balance = csv.writer(file), 10_000_000
        table.writerow(["거래일시", "적요", "보낸분/받는분", "출금액", "입금액", "잔액"])
        for moment, merchant, amount in movements(count):
            balance += amount
            money = (f"{won:,}" for won in (max(-amount, 0), max(amount, 0), balance))
            table.writerow([f"{moment:%Y.%m.%d %H:%M:%S}", "체크카드", merchant, *money])


def write_banksalad(path, count):
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("가계부 내역")
    sheet.append(["날짜", "시간", "타입", "대분류", "소분류", "내용", "금액", "화폐", "결제수단", "메모"])
    for moment, merchant, amount in movements(count):
        kind = ("수입", "급여") if amount > 0 else ("지출", "생활")
        sheet.append([moment.date(), moment.time(), *kind, "미분류", merchant, amount, "KRW", "생활비 통장", None])
    workbook.save(path)


def measure(path, count):
    """Seconds by the clock, seconds of CPU and peak megabytes, into a database that exists already."""
    with tempfile.TemporaryDirectory() as home:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GOTGAN_")}
        environment["GOTGAN_HOME"] = home
        subprocess.run([GOTGAN, "export", "1"], env=environment, capture_output=True, check=False)
        began = time.perf_counter()
        with subprocess.Popen([GOTGAN, "import", path, "--json"], env=environment, stdout=subprocess.PIPE) as process:
            report = json.loads(process.stdout.read())
            usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - began
    spent = -sum(amount for _, _, amount in movements(count) if amount < 0)
    if (report["files"][0]["rows_read"], report["spending_won"]) != (count, spent):
        raise SystemExit(f"{path.name} was misread")
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    met = []
    for name, write in (("bank.csv", write_bank_csv), ("banksalad.xlsx", write_banksalad)):
        figures = {}
        for count in (SMALL, LARGE):
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as writer:
                # Written elsewhere, since a child's peak memory starts from its parent's.
                writer.submit(write, Path(folder, name), count).result()
                figures[count] = min(measure(Path(folder, name), count) for _ in range(3))
        seconds, cpu, megabytes = figures[LARGE]
        for label, figure, target in (
            (f"seconds for {LARGE:,} rows (CPU {cpu:.2f})", seconds, TARGET_SECONDS),
            ("peak megabytes", megabytes, TARGET_MEGABYTES),
            ("CPU for ten times the rows, as a multiple", cpu / figures[SMALL][1], TARGET_RATIO),
        ):
            met.append(figure < target)
            print(f"{name}: {label}: {figure:.2f}, target under {target}: {'met' if met[-1] else 'MISSED'}")
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
