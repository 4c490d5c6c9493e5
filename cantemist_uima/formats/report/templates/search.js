// Each word of a search must start a word of the entry.
const byId = id => document.getElementById(id);
const embedded = id => JSON.parse(byId(id).textContent);
const NEGATED = new RegExp(`(?<![\\p{L}\\d])(${embedded("negating").join("|")})[ -]+(?=\\p{L})`, "gu");
const STAGE_GROUP = /^(i{1,3}|iv)$/;

/** "no microcítico" becomes one word, which "microcítico" does not start. */
function wordsOf(text) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replace(NEGATED, "$1_").match(/[\p{L}\d_]+(?:[./]\d+)*/gu) ?? [];
}

function searchable(entry, status, areRecords) {
  // A record answers for itself. What its documents merely name is found by choosing a status.
  const chips = entry.chips.filter(([kind]) => (status ? kind === status : !areRecords));
  if (status && !chips.length) return null;
  const values = !status || status === "affirmed" ? [entry.site, entry.histology, entry.stage, entry.keywords] : [];
  const names = [entry.patient, entry.patient?.replace(/^0+/, ""), entry.date, ...entry.documents.map(([name]) => name)];
  return wordsOf([...names, ...values, ...chips.flatMap(([, name, , keywords]) => [name, keywords])].join("; "));
}

/** Stage II finds IIA, but not III. */
function wordTest(word) {
  const stage = STAGE_GROUP.test(word) && new RegExp(`^${word}([a-c]\\d?)?$`);
  return stage ? other => stage.test(other) : other => other.startsWith(word);
}

function matcher(query, areRecords) {
  const tests = wordsOf(query.get("q") ?? "").map(wordTest), status = query.get("status") ?? "";
  return entry => {
    if (query.has("review") && !entry.review) return false;
    if (!status && !tests.length) return true;
    const words = (entry.searchable ??= {})[status] ??= searchable(entry, status, areRecords);
    return words !== null && tests.every(test => words.some(test));
  };
}
