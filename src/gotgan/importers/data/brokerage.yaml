# A broker's tables. Names are compared as in layouts.yaml, and the likelier name comes first.
columns:
  name: [종목명, 상품명, 종목, 종목이름, 종목명/종목코드, 종목명/코드, 해외종목명]
  code: [종목코드, 종목번호, 상품번호, 단축코드, 티커, 심볼, 코드, 종목번호/기타, ticker, symbol]
  quantity: [보유수량, 보유량, 잔고수량, 보유잔고, 결제잔고, 거래수량, 체결수량, 수량, 잔고, 수량/좌수]
  value: [원화평가금액, 평가금액원화, 원화환산평가금액, 평가금액, 평가액, 평가금]
  cost: [원화매입금액, 매입금액원화, 매입금액, 매수금액, 매입액, 매입금, 투자원금]
  price: [현재가]
  currency: [통화, 통화코드, 통화구분]
  exchange_rate: [환율, 기준환율, 적용환율]
  loan: [대출금액, 융자금액, 신용금액, 융자금, 신용융자금]
  account: [계좌번호]
  date: [거래일자, 거래일, 매매일자, 매매일, 체결일자, 체결일, 주문일자, 거래일시, 일자, 결제일자]
  trade: [매매구분, 매도매수구분, 매수/매도, 주문구분, 적요명, 거래적요, 적요, 거래종류, 거래구분, 거래유형, 구분]
  bought: [매수수량, 기간중매수수량]
  sold: [매도수량, 기간중매도수량]
  held_after: [유가잔고, 유가금잔, 잔고수량, 거래후수량]
  cancelled: [취소여부]

# A broker is known by its name in the file, or else by names that only its header has.
brokers:
  미래에셋증권: {words: [미래에셋, mirae], header: [[유가잔고, 원번호], [예수금잔고, 외화거래금액, 거래종류], [기간중매수], [계좌번호, 보유량, 평가손익]]}
  키움증권: {words: [키움, 영웅문, kiwoom], header: [[매체구분, 정산금액], [등락률, 보유비중], [등락률, 평가수익률]]}
  한국투자증권: {words: [한국투자, 한투, 뱅키스], header: [[매입평균가격], [상품번호, 평가손익금액]]}
  삼성증권: {words: [삼성증권]}
  NH투자증권: {words: [nh투자, 나무증권]}
  KB증권: {words: [kb증권]}
  신한투자증권: {words: [신한투자]}
  토스증권: {words: [토스증권]}
