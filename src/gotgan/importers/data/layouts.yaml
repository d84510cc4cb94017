# How tables are recognised. Names are compared without case, spaces, dots or a bracketed note such as (원).
# Under each role the likelier name comes first.
columns:
  date: [거래일시, 거래일자, 거래일, 이용일자, 이용일시, 이용일, 승인일자, 승인일시, 승인일, 사용일자, 사용일시, 사용일, 거래날짜,
         매출일자, 매출일시, 매출일, 입출금일시, 입출금일자, 날짜, 일자, 일시, 결제일시, date, transaction date, 매입일자, 매입일,
         확정일, 접수일자, 접수일, 처리일자, 처리일, 결제일자, 결제일]
  time: [거래시간, 거래시각, 이용시간, 이용시각, 승인시각, 승인시간, 사용시간, 시간, 시각, time]
  money_out: [출금액, 출금금액, 출금, 지급, 지급액, 지급금액, 찾으신금액, 찾은금액, 보낸금액, 나간금액, 나간돈, 인출금액, 인출액,
              지출, 지출액, 지출금액, withdrawal, withdrawals, debit]
  money_in: [입금액, 입금금액, 입금, 맡기신금액, 맡긴금액, 받은금액, 들어온금액, 들어온돈, 수입, 수입액, 수입금액, deposit, deposits, credit]
  amount: [국내이용금액, 원화금액, 이용금액, 승인금액, 사용금액, 거래금액, 입출금액, 입출금금액, 매출금액, 금액, 결제금액, amount]
  balance: [거래후잔액, 잔액, 거래후잔고, 잔고, 현재잔액, 계좌잔액, 남은금액, balance]
  merchant: [이용하신곳, 가맹점명, 이용가맹점, 이용가맹점명, 가맹점, 사용처, 이용처, 이용내역, 상호, 상호명, merchant]
  description: [보낸분/받는분, 받는분/보낸분, 의뢰인/수취인, 보낸사람/받는사람, 거래기록사항, 기재내용, 내용, 거래처, 상대방, 거래상대,
                통장표시내용, 적요내용, 거래내용, 거래내역, 내역, 상대예금주명, 상대계좌예금주명, 적요, 내통장표시, 송금메모, 이체메모,
                거래메모, 메모, description, payee, memo]
  category: [대분류, 분류, 카테고리, 소분류, 업종, 적요, 거래내용, 거래구분, 거래유형, 구분, category]
  direction: [타입, 수입/지출, 입출금구분, 입출구분, 입지구분, 입/출금, 입금/출금, 입출금, 구분, 거래구분, 유형, 거래유형, type]
  account: [결제수단, 자산, 이용카드명, 이용카드, 카드명, 계좌명, account]
  holder: [이용고객명, 이용자명, 예금주]
  currency: [화폐, 통화, 통화코드, 거래통화, 현지통화, 화폐단위, currency]
  foreign_amount: [해외이용금액, 해외이용금액$, 해외승인금액, 해외승인금액$, 현지이용금액, 현지금액, 외화금액, 현지통화금액]
  discount: []
  status: [취소여부, 취소유무, 취소상태, 취소구분, 취소, 정상여부, 승인여부, 상품구분, 접수/취소, 승인/취소, 정상/취소,
           상태, 승인상태, 승인구분, 매입구분, 매입상태, 매출구분, 이용구분, 거래상태, 결제상태,
           이용상태, 처리상태, 승인결과, 처리결과, 전표구분, 거래구분, 구분, status]
  cancelled_amount: [취소금액, 매입취소금액, 승인취소금액, 부분취소금액, 환불금액]
  cancelled_on: [취소일자, 취소일, 취소일시, 승인취소일자, 승인취소일]
  reference: [승인번호]
  instalment_months: [할부개월, 할부개월수, 할부기간, 개월]
  instalment_number: [회차, 청구회차, 할부회차, 할부/회차]
  principal: [원금, 청구원금, 결제원금, 이번달원금]
  fee: [수수료, 할부수수료, 이자/수수료, 수수료/이자]

# A column under none of those names is read as the name on the left if it matches the pattern, and no column has that
# name. So is a compound name, such as 가맹점명/국가, by its first part.
resembling:
  취소일자: 취소.*(일|날짜)
  취소금액: (취소|환불).*액$
  취소여부: 취소
  거래일시: ^(카드|실제?|최초)?(거래|이용|승인|사용|매출|입출금)(발생|처리|한)?(일|날짜|년월일|연월일)(자|시|시간|시각|자시간)?$
  거래시간: ^(거래|이용|승인|사용|매출|처리|결제)시[간각]$
  이용가맹점명: ^(?!.*(번호|코드|업종|주소|전화|정보|구분|유형|분류|대표|id|no$)).*(가맹점|이용하신|사용하신|이용처|사용처|결제처|구매처|이용장소|사용장소|상호|상점|매장|업체|(이용|사용)내역)
  상대방: ^(?!.*(번호|은행|기관|코드|금액|메모|표시)).*(상대|받는|받으신분|보낸|보내신분|수취인|의뢰인|입금자|입금인|송금인|거래처|거래자)
  통장표시내용: 통장(표시|인자|기재)|인자내용|기재사항|기록사항
  거래후잔액: ^(?!.*(가능|한도|포인트|할부|결제후)).*(잔액|잔고)$
  출금금액: ^(출금|지급|인출|찾으신|찾은)(하신|한|된)?(금액|액|돈)$
  입금금액: ^(입금|맡기신|맡긴|받으신)(하신|한|된)?(금액|액|돈)$
  매출금액: ^(총|실|국내|원화|카드|최종)*(이용|승인|사용|매출|매입|청구)(하신)?(원화|총)?(금액|액|합계)$
  승인번호: 승인no

# The first layout whose `header` names are all in a table reads it. A table that matches none is read by the usual
# names above, if they show whether it is a bank's, a card's or a 가계부's.
layouts:
  - {name: banksalad, kind: ledger, header: [타입, 대분류, 소분류, 결제수단], signed: true}
  - name: easy-ledger  # 편한가계부
    kind: ledger
    header: [자산, KRW, 수입/지출]
    columns: {amount: [KRW], currency: [], time: []}
    typed_by_hand: true

  - name: kb-card
    title: KB국민카드
    english: KB Card
    kind: card
    header: [이용하신곳, 국내이용금액]
    columns: {discount: [할인금액]}
    void: [승인취소]
  - {name: kb-card, title: KB국민카드, english: KB Card, kind: card, header: [청구일, 매출일, 청구회차, 매출금액],
     columns: {discount: [할인금액]}}  # 과거이용내역
  - {name: hana-card, title: 하나카드, english: Hana Card, kind: card, header: [승인일자, 가맹점번호, 이용구분, 할부, 취소여부]}
  - {name: shinhan-card, title: 신한카드, english: Shinhan Card, kind: card, header: [거래일, 확정일, 상품구분, 매출금액]}
  - {name: samsung-card, title: 삼성카드, english: Samsung Card, kind: card, header: [본인가족구분, 승인일자, 일시불할부구분]}
  - {name: woori-card, title: 우리카드, english: Woori Card, kind: card, header: [매출구분, 이용가맹점명]}
  - {name: lotte-card, title: 롯데카드, english: Lotte Card, kind: card, header: [이용일자, 이용가맹점, 업종]}
  - {name: hyundai-card, title: 현대카드, english: Hyundai Card, kind: card, header: [이용일자, 카드명, 가맹점명, 결제예정일]}
  - {name: shinhan-card, title: 신한카드, english: Shinhan Card, kind: card, header: [거래일, 가맹점명, 매입구분]}

  - {name: kb-bank, title: KB국민은행, english: KB Kookmin Bank, kind: bank, header: [보낸분/받는분, 출금액]}
  - {name: nh-bank, title: NH농협은행, english: NH Bank, kind: bank, header: [거래기록사항]}
  - {name: woori-bank, title: 우리은행, english: Woori Bank, kind: bank, header: [기재내용, 거래후잔액]}
  - {name: shinhan-bank, title: 신한은행, english: Shinhan Bank, kind: bank, header: [거래일자, 거래시간, 적요, 출금, 내용, 거래점]}
  - {name: shinhan-bank, title: 신한은행, english: Shinhan Bank, kind: bank, header: [입금인코드]}
  - {name: hana-bank, title: 하나은행, english: Hana Bank, kind: bank, header: [의뢰인/수취인, 거래특이사항]}
  - {name: hana-bank, title: 하나은행, english: Hana Bank, kind: bank, header: [거래일시, 구분, 적요, 출금액, 입금액, 잔액, 거래점]}
  - {name: toss-bank, title: 토스뱅크, english: Toss Bank, kind: bank, header: [거래유형, 거래기관, 거래금액]}
  - {name: kakao-bank, title: 카카오뱅크, english: KakaoBank, kind: bank, header: [구분, 거래금액, 거래후잔액, 거래구분, 내용]}
