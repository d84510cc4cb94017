# A값, the mean income of all 국민연금 members, by the year whose income it revalues. That year's 재평가율 is the last
# value over its own (국민연금법 제51조 제1항 제2호; 보건복지부, 국민연금 재평가율 및 연금액 조정 고시).
# From 2022 these are the law book's values of a year later. The notices publish their tables as pictures, so the
# earlier ones are checked at second hand: every year gives the 2026 재평가율 that an open-source calculator lists.
{1988: 374485, 1989: 423569, 1990: 486449, 1991: 581837, 1992: 670540, 1993: 757338, 1994: 859838, 1995: 931293,
 1996: 1015544, 1997: 1123185, 1998: 1260611, 1999: 1290803, 2000: 1271595, 2001: 1294723, 2002: 1320105,
 2003: 1412428, 2004: 1497798, 2005: 1566567, 2006: 1618914, 2007: 1676837, 2008: 1750959, 2009: 1791955,
 2010: 1824109, 2011: 1891771, 2012: 1935977, 2013: 1981975, 2014: 2044756, 2015: 2105482, 2016: 2176483,
 2017: 2270516, 2018: 2356670, 2019: 2438679, 2020: 2539734, 2021: 2681724, 2022: 2861091, 2023: 2989237,
 2024: 3089062, 2025: 3193511}
