/** The names of months and days under the values of lc_time_names on which the servers agree. */

/** By the specifier that gives them, from January and from Monday, separated by `|`. */
export type TimeNames = Readonly<Record<'M' | 'b' | 'W' | 'a', string>>;

const NAMES: Record<string, TimeNames> = {
  'en_US en_GB': {
    M: 'January|February|March|April|May|June|July|August|September|October|November|December',
    b: 'Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec',
    W: 'Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday',
    a: 'Mon|Tue|Wed|Thu|Fri|Sat|Sun',
  },
  'de_DE de_CH': {
    M: 'Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember',
    b: 'Jan|Feb|Mär|Apr|Mai|Jun|Jul|Aug|Sep|Okt|Nov|Dez',
    W: 'Montag|Dienstag|Mittwoch|Donnerstag|Freitag|Samstag|Sonntag',
    a: 'Mo|Di|Mi|Do|Fr|Sa|So',
  },
  'es_ES es_MX es_AR es_CO': {
    M: 'enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre',
    b: 'ene|feb|mar|abr|may|jun|jul|ago|sep|oct|nov|dic',
    W: 'lunes|martes|miércoles|jueves|viernes|sábado|domingo',
    a: 'lun|mar|mié|jue|vie|sáb|dom',
  },
  'fr_FR fr_CA': {
    M: 'janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre',
    b: 'jan|fév|mar|avr|mai|jun|jui|aoû|sep|oct|nov|déc',
    W: 'lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche',
    a: 'lun|mar|mer|jeu|ven|sam|dim',
  },
  it_IT: {
    M: 'gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre',
    b: 'gen|feb|mar|apr|mag|giu|lug|ago|set|ott|nov|dic',
    W: 'lunedì|martedì|mercoledì|giovedì|venerdì|sabato|domenica',
    a: 'lun|mar|mer|gio|ven|sab|dom',
  },
  nl_NL: {
    M: 'januari|februari|maart|april|mei|juni|juli|augustus|september|oktober|november|december',
    b: 'jan|feb|mrt|apr|mei|jun|jul|aug|sep|okt|nov|dec',
    W: 'maandag|dinsdag|woensdag|donderdag|vrijdag|zaterdag|zondag',
    a: 'ma|di|wo|do|vr|za|zo',
  },
  pl_PL: {
    M: 'styczeń|luty|marzec|kwiecień|maj|czerwiec|lipiec|sierpień|wrzesień|październik|listopad|grudzień',
    b: 'sty|lut|mar|kwi|maj|cze|lip|sie|wrz|paź|lis|gru',
    W: 'poniedziałek|wtorek|środa|czwartek|piątek|sobota|niedziela',
    a: 'pon|wto|śro|czw|pią|sob|nie',
  },
  pt_BR: {
    M: 'janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro',
    b: 'Jan|Fev|Mar|Abr|Mai|Jun|Jul|Ago|Set|Out|Nov|Dez',
    W: 'segunda|terça|quarta|quinta|sexta|sábado|domingo',
    a: 'Seg|Ter|Qua|Qui|Sex|Sáb|Dom',
  },
  pt_PT: {
    M: 'Janeiro|Fevereiro|Março|Abril|Maio|Junho|Julho|Agosto|Setembro|Outubro|Novembro|Dezembro',
    b: 'Jan|Fev|Mar|Abr|Mai|Jun|Jul|Ago|Set|Out|Nov|Dez',
    W: 'Segunda|Terça|Quarta|Quinta|Sexta|Sábado|Domingo',
    a: 'Seg|Ter|Qua|Qui|Sex|Sáb|Dom',
  },
  ru_RU: {
    M: 'Января|Февраля|Марта|Апреля|Мая|Июня|Июля|Августа|Сентября|Октября|Ноября|Декабря',
    b: 'Янв|Фев|Мар|Апр|Май|Июн|Июл|Авг|Сен|Окт|Ноя|Дек',
    W: 'Понедельник|Вторник|Среда|Четверг|Пятница|Суббота|Воскресенье',
    a: 'Пнд|Втр|Срд|Чтв|Птн|Сбт|Вск',
  },
  tr_TR: {
    M: 'Ocak|Şubat|Mart|Nisan|Mayıs|Haziran|Temmuz|Ağustos|Eylül|Ekim|Kasım|Aralık',
    b: 'Oca|Şub|Mar|Nis|May|Haz|Tem|Ağu|Eyl|Eki|Kas|Ara',
    W: 'Pazartesi|Salı|Çarşamba|Perşembe|Cuma|Cumartesi|Pazar',
    a: 'Pzt|Sal|Çrş|Prş|Cum|Cts|Paz',
  },
  ja_JP: {
    M: '1月|2月|3月|4月|5月|6月|7月|8月|9月|10月|11月|12月',
    b: ' 1月| 2月| 3月| 4月| 5月| 6月| 7月| 8月| 9月|10月|11月|12月',
    W: '月曜日|火曜日|水曜日|木曜日|金曜日|土曜日|日曜日',
    a: '月|火|水|木|金|土|日',
  },
  ko_KR: {
    M: '일월|이월|삼월|사월|오월|유월|칠월|팔월|구월|시월|십일월|십이월',
    b: ' 1월| 2월| 3월| 4월| 5월| 6월| 7월| 8월| 9월|10월|11월|12월',
    W: '월요일|화요일|수요일|목요일|금요일|토요일|일요일',
    a: '월|화|수|목|금|토|일',
  },
  zh_CN: {
    M: '一月|二月|三月|四月|五月|六月|七月|八月|九月|十月|十一月|十二月',
    b: ' 1月| 2月| 3月| 4月| 5月| 6月| 7月| 8月| 9月|10月|11月|12月',
    W: '星期一|星期二|星期三|星期四|星期五|星期六|星期日',
    a: '一|二|三|四|五|六|日',
  },
};

export const TIME_NAMES = new Map(
  Object.entries(NAMES).flatMap(([locales, names]) => locales.split(' ').map((locale) => [locale, names])),
);

export const ENGLISH = TIME_NAMES.get('en_US')!;
