# What a row is for. The first rule with a word in the row's category or description wins.
# Case and spaces do not count, and `$` ties a word to the end of the category or the description.
# A 가계부's own verdict of income or spending stands unless a rule says `over_verdict`: the others choose within it.
rules:
  - {purpose: card_bill, money: out, words: [카드대금, 카드결제대금, 카드이용대금, 카드값]}
  - {purpose: top_up, words: [결제/충전, 충전$, 페이충전, 머니충전, 페이머니, 토스머니]}
  - {purpose: tax, money: out, words: [건강보험$, 건강보험료, 건강보험공단, 국민건강, 건보료, 건보공단, 장기요양보험, 사회보험, 4대보험, 고용보험,
                                       산재보험, 국민연금, 연금공단, 재산세, 종합부동산세, 종부세, 소득세]}
  - {purpose: income, money: out, in: bank, words: [부가세, 부가가치세]}  # collected with a shop's takings
  - {purpose: living, money: out, words: [자동차보험, 여행자보험, 스카이라이프, 동물병원, 동물의료, 동물약국]}
  # Sums that come once, and so say nothing about an ordinary month.
  - {purpose: transfer, money: in, over_verdict: true, words: [퇴직금, 퇴직급여, 퇴직수당, 퇴직위로금, 반환일시금, 보증금, 전세금$, 매매대금]}
  - {purpose: saving, money: in, over_verdict: true, words: [해약환급, 해지환급, 만기환급, 만기보험금, 예금해지$, 예금만기$, 적금해지$, 적금만기$]}
  - {purpose: income, money: in, words: [급여, 월급, 봉급, 상여, 성과급, 수당, 이자, 배당, 보험금, 환급, 캐시백, 국민연금, 기초연금, 노령연금,
                                         유족연금, 공무원연금, 사학연금, 군인연금, 주택연금, 농지연금, 연금공단, 장려금, 지원금, 직불금, 직불제,
                                         보조금, 수매, 출하대금, 월세, 임대료]}
  - {purpose: borrowed, money: in, over_verdict: true, words: [대출, 카드론, 현금서비스, 햇살론, 보금자리론, 사잇돌, 차입]}
  - {purpose: transfer, words: [내계좌, 본인계좌, 전월이월, 전기이월, 차월이월, 이월금, 이월잔액, 중도상환$, 중도상환원금]}
  - {purpose: transfer, words: [보증금, 전세금$, 매매대금]}
  - {purpose: debt_service, money: out, words: [대출, 원리금, 상환$, 상환금, 상환액, 카드론, 현금서비스, 햇살론, 주담대, 보금자리론, 주택금융공사, 장학재단, 신용회복,
                                                캐피탈, 파이낸셜, 대부$, 대부금융, 할부금, 할부수수료, 연체료, 이자$, 이자납, 이자출금, 이자이체]}
  - {purpose: medical, money: out, words: [의료/건강, 의료비, 의원, 약국, 치과, 내과, 외과, 안과, 피부과, 이비인후과, 산부인과, 소아과, 청소년과, 의학과,
                                           비뇨기과, 신경과, 클리닉$]}
  # A shop inside a hospital or an insurer's building is still a shop.
  - {purpose: living, money: out, words: [편의점, 매점, 식당, 푸드, 카페, 커피, 베이커리, 파리바게, 뚜레쥬르, 스타벅스, 투썸, 이디야, 김밥, 본죽, 꽃집,
                                          주차, 자판기, 장례, gs25, 지에스25, cu, 씨유, 세븐일레븐, 이마트24]}
  - {purpose: medical, money: out, words: [병원, 의료원, 의료재단, 의료법인, 의료기, 보건소, 건강검진, 검진센터, 요양원, 간병, 보청기]}
  - {purpose: saving, words: [적금, 정기예금, 예금신규, 예금해지, 예금만기, 청약, 연금저축]}
  # These lend and most also take deposits, so the payments before and after have to tell.
  - purpose: unsorted
    over_verdict: true
    words: &lenders [저축은행, 캐피탈, 파이낸셜, 대부$, 대부금융]
  - {purpose: saving, words: [저축, 투자, 증권, 펀드, 연금보험, 퇴직연금, 노란우산, 도약계좌, irp, isa, cma, 세이프박스, 저금통, 모으기]}
  - {purpose: premium, money: out, words: [보험, 생명$, 화재$, 손보, 해상$, 라이프$, 삼성생명, 한화생명, 교보생명, 삼성화재, 현대해상,
                                           메리츠화재, 흥국화재, 흥국생명, 동양생명, 농협생명]}
  - {purpose: living, money: in, over_verdict: true, words: [취소, 환불]}
  - {purpose: living, words: [체크카드, 체크$, 체크우리, 신한체$, 직불, 간편결제, 취소, 환불]}
  - {purpose: card_bill, money: out, in: bank, words: [카드출금, 카드결제$, 신용카드, 국민카드, kb카드, 신한카드, 삼성카드, 현대카드, 롯데카드,
                                             우리카드, 하나카드, 농협카드, nh카드, 비씨카드, bc카드]}
  # So is any other payment to a trade of categories.yaml.
  - {purpose: living, money: out, words: [지로, 네이버페이, 전기, 수도, 세금, 국세, 지방세, 자동차세, 과태료, 수수료, atm, 현금인출, 현금출금, cd출금]}

lenders: *lenders

# However large, these come every year.
recurring: [급여, 월급, 봉급, 연봉, 상여, 성과, 보너스, 인센티브, 배당, 이자, 사업, 매출, 용역, 월세, 연세, 임대료, 등록금, 학비, 수업료, 종합소득세,
            종소세, 재산세, 종부세, 종합부동산세]

# Words that only look like one of the above.
decoys: [과일, 과자, 과학, 국회의원, 시의원, 구의원, 도의원, 병원앞, 병원옆, 병원역, 병원사거리, 이자카야, 무이자,
         네이버파이낸셜, atm이체, atm송금, 저축예금, 스마트]

# What a product is, by its name. The first match wins.
accounts:
  irp: [irp, 개인형퇴직]
  dc: [dc, 확정기여, 퇴직연금]
  pension_savings: [연금저축, 개인연금, 연금신탁, 연금펀드, 연금계좌]
  isa: [isa, 개인종합자산]
  installment_savings: [적금, 청약, 부금, 적립식]
  checking: [저축예금, 보통예금, 자유예금, 입출금, 급여]
  savings: [cma, 파킹, 세이프박스, 저금통, 모으기, mmf]
  time_deposit: [예금, 예탁금]
  brokerage: [증권, 위탁, 펀드, 종합매매]
loans:
  overdraft: [마이너스, 한도대출, 비상금대출]
  card: [카드론, 현금서비스, 리볼빙, 카드대출]
  mortgage: [주택, 주담대, 아파트, 보금자리, 디딤돌, 모기지, 부동산담보]
  credit: [신용, 직장인]
card_issuers:
  KB국민카드: [kb, 국민]
  신한카드: [신한]
  삼성카드: [삼성, samsung]
  현대카드: [현대, hyundai]
  롯데카드: [롯데, lotte]
  우리카드: [우리, 카드의정석]
  하나카드: [하나]
  NH농협카드: [농협, nh]
  카카오뱅크: [카카오]
  토스뱅크: [토스]
