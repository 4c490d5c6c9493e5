-- Version 1 of the registry file. AUTOINCREMENT keeps an id from ever being given twice.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE patients (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT UNIQUE,            -- NULL for a document that stands alone
    likeness TEXT NOT NULL,
    joined_to INTEGER,          -- the patient that a person joined this id to
    has_no_case INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX patients_by_likeness ON patients (likeness, name);
CREATE INDEX patients_joined ON patients (joined_to) WHERE joined_to IS NOT NULL;
CREATE INDEX patients_with_no_case ON patients (id) WHERE has_no_case;

-- An amended document keeps its row. Large values are in tables of their own, so that lists read few pages.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,  -- the label, with ~2 and so on if it was taken
    label TEXT NOT NULL,        -- its id in the input
    filed_under INTEGER NOT NULL,
    patient INTEGER NOT NULL,   -- after moves and joins
    source TEXT NOT NULL,       -- a digest of the input's path
    is_reviewed INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0  -- grows whenever its summary changes
);
CREATE INDEX documents_by_label ON documents (label);
CREATE INDEX documents_by_filing ON documents (filed_under);
CREATE INDEX documents_by_patient ON documents (patient);

CREATE TABLE texts (document INTEGER PRIMARY KEY, text TEXT NOT NULL, denied_words TEXT NOT NULL);
CREATE TABLE earlier_texts (document INTEGER NOT NULL, replaced TEXT NOT NULL, text TEXT NOT NULL);
CREATE INDEX earlier_texts_by_document ON earlier_texts (document);
-- Each BLOB is JSON, compressed by zlib.
CREATE TABLE annotations (document INTEGER PRIMARY KEY, filing BLOB NOT NULL, summary BLOB NOT NULL, mentions BLOB NOT NULL);
-- Of every input ever read, so that an old version does not come back with its file.
CREATE TABLE digests (digest TEXT PRIMARY KEY, document INTEGER NOT NULL) WITHOUT ROWID;

CREATE VIRTUAL TABLE search USING fts5 (
    text, denied_words, content = texts, content_rowid = document, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TRIGGER text_added AFTER INSERT ON texts BEGIN
    INSERT INTO search (rowid, text, denied_words) VALUES (new.document, new.text, new.denied_words);
END;
CREATE TRIGGER text_removed AFTER DELETE ON texts BEGIN
    INSERT INTO search (search, rowid, text, denied_words) VALUES ('delete', old.document, old.text, old.denied_words);
END;

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    who TEXT NOT NULL,
    made TEXT NOT NULL,
    kind TEXT NOT NULL,
    case_id INTEGER,
    other_case INTEGER,
    patient INTEGER,
    other_patient INTEGER,
    document INTEGER,
    details TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX decisions_by_case ON decisions (case_id);
CREATE INDEX decisions_by_other_case ON decisions (other_case) WHERE other_case IS NOT NULL;
CREATE INDEX decisions_by_patient ON decisions (patient) WHERE patient IS NOT NULL;
CREATE INDEX decisions_by_other_patient ON decisions (other_patient) WHERE other_patient IS NOT NULL;
CREATE INDEX decisions_by_document ON decisions (document) WHERE document IS NOT NULL;

CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    patient INTEGER NOT NULL,
    status TEXT,                -- NULL once it is merged into another, or its tumour is gone and nobody worked on it
    version INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX cases_by_patient ON cases (patient);
-- The machine's record of each case, and what ties the case to it.
CREATE TABLE tumours (case_id INTEGER PRIMARY KEY, tumour BLOB NOT NULL);
-- What follows from the tumour and the decisions: the case as people see it, and the values to filter it by.
CREATE TABLE views (case_id INTEGER PRIMARY KEY, view BLOB NOT NULL);
CREATE TABLE case_values (
    name TEXT NOT NULL, case_id INTEGER NOT NULL, value NOT NULL, PRIMARY KEY (name, case_id, value)
) WITHOUT ROWID;

-- Each state in which a case was exported, to tell an edited cell from an old one.
CREATE TABLE exported (case_id INTEGER NOT NULL, token TEXT NOT NULL, state BLOB NOT NULL, UNIQUE (case_id, token));
