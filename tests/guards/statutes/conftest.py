import pytest

LAW = """---
제목: {name}
시행일자: {date}
---

# {name}

## 제1장 총칙

##### 제1조 (목적)

이 법은 시험에 쓰려고 지은 것이다.

##### 제2조

삭제 <2024.1.2>

##### 제3조 (손실보전의 금지)

**①** 판매업자는 다음 각 호의 행위를 하여서는 아니 된다. <개정 2024.1.2>

  1\\. 투자자의 손실을 보전하여 줄 것을 약속하는 행위
  1의2\\. 이익을 보장하는 행위
    가\\. 말로 하는 경우
  2\\. 삭제 <2024.1.2>

**②** 위반한 자는 벌금에 처한다.

##### 제3조의2 (청약의 철회)

소비자는 {days} 이내에 청약을 철회할 수 있다.

## 부칙

##### 제1조 (시행일)

이 법은 공포한 날부터 시행한다.
"""


@pytest.fixture
def write_law(tmp_path):
    """Writes an invented statute, and returns its path."""

    def write(name="시험 거래법", date="2025-03-01", days="14일", change=lambda text: text.encode()):
        path = tmp_path / "laws" / f"{name}-{date}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(change(LAW.format(name=name, date=date, days=days)))
        return path

    return write
