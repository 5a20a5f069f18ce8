// The commonest question words of other languages, as English. `-` is a word that constrains nothing.
// A question that uses others still gets all that is known of the names in it.
const TABLES = [
  // Dutch
  `where:waar how_many:hoeveel how:hoe why:waarom what:wat,welke find:vind,vinden,ligt,staat make:maak,maken need:nodig i:ik
  is:zijn for:voor nearest:dichtstbijzijnde -:de,het,een,kan,heb,om,te,er,precies,bevindt,zich`,
  // German
  `where:wo,woher,wohin how_many:wie_viele,wieviele how_much:wie_viel,wieviel how_often:wie_oft how_far:wie_weit
  how:wie why:warum,wieso,weshalb when:wann what:was,welche,welcher,welches,welchen,welchem purpose:wofür,wozu
  find:finde,finden,findet,gibt,liegt,liegen,steht,befindet,bekomme make:mache,macht,machen,herstellen,stelle,stellt,baue,baut,bauen,hergestellt,herzustellen
  need:brauche,braucht,benötige,benötigt collected:gesammelt total:insgesamt nearest:nächste,nächsten,nächster
  damage:schaden episode:episode,episoden,runde won:gewonnen died:gestorben,getötet not:nicht,kein,keine,keinen,ohne,nie
  most:meisten,meiste,höchste,höchsten least:wenigsten best:beste,bester,besten fastest:schnellste,schnellsten farthest:weitesten first:zuerst,erste,ersten,erster,erstes last:letzte,letzten,zuletzt
  start:start,startpunkt,anfang order:reihenfolge materials:materialien,rohstoffe,zutaten score:punktzahl failed:fehlgeschlagen,gescheitert hurt:verletzt get:erlitten,genommen,bekommen,gemacht,verursacht use:verwendet,benutzt
  after:nach before:vor is:ist,sind,kommt did:habe,hat,hast,bin,wurde i:ich,mich,man,du for:für from:von,vom to:zu,zum,zur,an,am in:in,im and:und or:oder
  where:koordinaten -:aus,befinden,auf_der_karte,auf_dieser_karte,eigentlich,muss,soll,sollte,mir,mal,als,denn,bisher,der,die,das,den,dem,des,ein,eine,einen,einem,es,sich,her,kann,entfernt,genau,mein,meine,bitte,gut,um`,
  // Spanish
  `where:dónde,donde,qué_coordenadas,coordenadas,ubicación,posición how_many:cuántos,cuántas,cuantos,cuantas how_much:cuánto,cuánta,cuanto,cuanta how:cómo,como
  why:por_qué when:cuándo what:qué,cuál,cuáles purpose:para_qué find:encuentro,encontrar,encuentra,hay,consigo,conseguir
  make:fabriqué,fabricado,hago,hacer,hace,fabrico,fabricar,fabrica,crear,creo need:necesito,necesita,necesitan,necesarios,requiere collected:recogido,recogí,recolectado,recolecté
  total:en_total nearest:más_cercano,más_cercana,más_cerca distance:distancia damage:daño episode:episodio,episodios,partida,partidas
  most:más,mayor least:menos best:mejor fastest:más_rápido,más_rápida farthest:más_lejano,más_lejana,más_lejos first:primero,primera,primer last:último,última start:inicio,punto_de_partida,salida order:orden
  materials:materiales,ingredientes,materias_primas score:puntuación failed:falló,fallé get:recibí,recibido,sufrí,causó use:usa,utiliza between:entre
  times:veces won:gané,ganado died:morí,mató not:no,sin,nunca after:después_de before:antes_de is:viene,está,están,es,son,esta did:he,ha,hizo i:yo,me for:para from:de,del
  to:a,al in:en and:y or:o -:en_el_mapa,en_este_mapa,del_mapa,exactamente,el,la,los,las,un,una,se,puedo,mi,que,sirve,sirven,queda,va,debo,tengo,ubicado,falta,lo,alguna_vez`,
  // French
  `where:où,coordonnées,emplacement how_many:combien how_often:combien_de_fois how:comment why:pourquoi when:quand what:quel,quelle,quels,quelles,que,quoi,qu
  purpose:à_quoi find:trouver,trouve,trouvent make:fabriqué,fabriqués,fait,fabriquer,fabrique,faire,créer need:faut,besoin,nécessaires,nécessaire collected:ramassé,ramassés,collecté,récolté,récoltés,collectés
  total:au_total,en_tout nearest:le_plus_proche,le_plus_près,plus_proche,plus_près distance:distance damage:dégâts episode:épisode,épisodes,partie,parties won:gagné
  most:le_plus least:le_moins best:meilleur,meilleure fastest:le_plus_rapide,plus_rapide farthest:le_plus_loin,le_plus_éloigné,plus_loin,plus_éloigné first:premier,première,en_premier last:dernier,dernière start:départ,point_de_départ order:ordre
  materials:matériaux,ingrédients,ressources,matières_premières times:fois failed:échoué get:subi,subis,pris,infligé,infligés between:entre
  died:mort,tué not:pas,sans,jamais after:après before:avant is:vient,est,sont did:ai,a i:je,j,on,me,m for:pour from:de,du,d,des to:à,au in:dans and:et or:ou
  -:sur_la_carte,sur_cette_carte,exactement,le,la,les,l,un,une,se,ce,il,t,y,ne,puis,peut,peux,mon,ma,mes,sert,servent,dois,situé,située,est_ce_que`,
  // Italian
  `where:dove,dov,coordinate,posizione how_many:quanti,quante how_much:quanto,quanta how:come why:perché when:quando what:cosa,quale,quali,qual
  purpose:a_cosa,a_che_cosa find:trovo,trovare,trova,trovano make:faccio,fare,fa,creo,creare,crea,costruire,costruisco need:serve,servono,occorre,occorrono,necessari
  collected:raccolto total:in_totale nearest:più_vicino,più_vicina damage:danni,danno episode:episodio,episodi not:non,senza,mai
  most:più first:primo,prima last:ultimo start:partenza,punto_di_partenza,inizio materials:materiali,ingredienti times:volte distance:distanza,dista how_far:quanto_dista get:subito,fatto after:dopo order:ordine between:tra
  is:è,sono did:ho,ha for:per from:da,di,del to:a,al in:in,nel and:e -:sulla_mappa,esattamente,il,lo,la,le,gli,i,l,un,una,si,posso,che,mi`,
  // Portuguese
  `where:onde,coordenadas,localização,posição how_many:quantos,quantas how_much:quanto,quanta how:como why:por_que when:quando what:qual,quais,o_que
  purpose:para_que find:encontro,encontrar,acho,fica,ficam make:faço,fazer,faz,criar,fabricar need:preciso,precisa,necessário,necessários,necessárias collected:coletei,recolhi,apanhei
  total:no_total nearest:mais_próximo,mais_próxima,mais_perto damage:dano episode:episódio,episódios not:não,sem,nunca
  most:mais first:primeiro,primeira last:último start:início,ponto_de_partida materials:materiais,ingredientes times:vezes distance:distância get:sofri,causou after:depois_de order:ordem between:entre did:foi
  is:está,estão,é,são i:eu for:para from:de,do,da in:em,no,na and:e -:no_mapa,exatamente,o,a,os,as,um,uma,se,posso,que,serve`,
  // Polish
  `where:gdzie how_many:ile how:jak why:dlaczego,czemu what:co,który,która,które,jakie,czego purpose:do_czego find:znajdę,znaleźć,znajduje,leży
  make:zrobić,stworzyć,wytworzyć need:potrzebuję,potrzeba,trzeba total:łącznie collected:zebrałem nearest:najbliższy,najbliższa,najbliżej how_far:jak_daleko
  is:jest,są from:od in:w -:się,mogę,żeby,aby,służy`,
  // Turkish
  `where:nerede,nerde how_many:kaç how:nasıl why:neden what:ne,hangi make:yapılır,yapmak,yaparım need:gerekir,gerekli,lazım nearest:en_yakın
  find:bulabilirim,bulunur -:için,bir,var`,
  // Swedish
  `where:var how_many:hur_många how:hur why:varför what:vad,vilken find:finns,hittar,ligger make:gör,tillverkar need:behöver i:jag,man is:är -:en,ett,det,någonstans,att,för,kan`,
  // Indonesian
  `where:di_mana,dimana how_many:berapa how:bagaimana why:mengapa,kenapa what:apa make:membuat need:dibutuhkan,diperlukan nearest:terdekat
  -:yang,untuk,letak,berada,cara,saya`,
  // Korean
  `where:어디,어디에,어디야,어디서,어디에서,위치 how:어떻게 what:무엇이,뭐가,무엇 make:만드나요,만들어,만들려면 need:필요합니까,필요하나요,필요한가요,필요해 nearest:가장_가까운
  -:은,는,이,가,을,를,의,있나요,있어,있어요,있습니까`,
  // Russian
  `where:где,координаты how_many:сколько how:как why:почему when:когда what:что,какой,какая,какие purpose:зачем,для_чего
  find:найти,находится,находятся,взять make:сделать,создать,скрафтить need:нужно,нужен,нужна,нужны,надо,требуется collected:собрал total:всего
  start:старта,старту,начала materials:материалы,ресурсы times:раз distance:расстояние from:от to:до,к after:после get:получил,нанёс
  nearest:ближе_всего,ближайший,ближайшая damage:урона,урон episode:эпизод,эпизоде not:не,без i:я,мне for:для in:в -:можно,чтобы`,
  // Japanese and Chinese, as `splitWords` segments them
  `where:どこ,場所,座標,位置,坐标,哪里,哪裡,哪儿,在哪,在哪里 how_many:いくつ,何個,多少 how:どう,怎么,如何,怎样 why:なぜ,为什么 what:何,什么,哪些,哪个,どれ,どの
  make:作る,作り方,作,制作,做 need:必要,需要 total:合計,总共,一共 collected:收集,集め,集 find:找到,見つかり,見_つ_かり,見_つかり materials:材料,素材,原料,原材料 nearest:最近,一番_近い,最も_近い damage:ダメージ,伤害 start:起点,スタート purpose:用途 -:教え,ください,下さい,请问,请,は,を,に,が,の,で,ます,か,です,あり,た,まし,一个,是,离,在,我,的,了,有,个,可以,能,吗,呢,あります,ですか,ありますか`,
];

const LANGUAGES = TABLES.map((table) => {
  const entries = table.split(/\s+/).flatMap((entry) => {
    const [english, words] = entry.split(':') as [string, string];
    return words.split(',').map((word) => [word, english === '-' ? [] : english.split('_')] as const);
  });
  return new Map(entries);
});
const MAX_PHRASE_LENGTH = 3;

/** Translates with the table that leaves the fewest words unknown, if that is fewer than English leaves. */
export function translateWords(
  words: readonly string[],
  isKnown: (word: string) => boolean,
  isName: (word: string) => boolean,
): readonly string[] {
  const countUnknown = (list: readonly string[]) => list.filter((word) => !isKnown(word)).length;
  const unknownCount = countUnknown(words);
  let best = words;
  for (const language of unknownCount > 0 ? LANGUAGES : []) {
    const translated: string[] = [];
    let hasQuestionWord = false;
    for (let index = 0; index < words.length;) {
      let length = Math.min(MAX_PHRASE_LENGTH, words.length - index);
      const lookUp = () => language.get(words.slice(index, index + length).join('_'));
      while (length > 0 && !lookUp()) length--;
      if (length > 0 && isName(words[index]!)) length = 0;
      const english = length > 0 ? lookUp()! : [words[index]!];
      hasQuestionWord ||=
        length > 0 && /^(wh|how|purpose|make)/.test(english[0] ?? '') && !isKnown(words[index]!);
      translated.push(...english);
      index += length || 1;
    }
    if ((hasQuestionWord || unknownCount > 1) && countUnknown(translated) < countUnknown(best))
      best = translated;
  }
  return best;
}
