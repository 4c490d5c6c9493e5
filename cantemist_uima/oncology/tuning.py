"""The weights, thresholds and distances by which findings are linked into tumours.

Read them as `tuning.NAME`. The tests change each in turn, and fail unless a record changes.
The rankers' own weights are data, in `site_weights.json` and in a language's `rankers.json`.
"""

# Distances, in characters.

#: From a finding to a cue in its sentence. It bounds the work on a text with no full stops.
CUE_REACH = 250
#: From the start of a pathology report to the words that say what it is.
REPORT_HEAD = 120
#: From the start of a pathology report to the end of a request that has no heading.
REQUEST_REACH = 250
#: From a tumour to the TNM or stage that stages it.
STAGE_REACH = 60
#: From a specimen's name to its diagnosis.
HEADING_REACH = 80
#: What a title may hold besides its site.
TITLE_SLACK = 15
#: From a tumour to a form's line with its subtype.
SUBTYPE_REACH = 80
#: From a tumour to a word that settles its code: a test for HPV, or a hint at its site where no step finds sites.
HINT_REACH = 400
#: From a metastasis with no site to a word that makes it regional or distant.
SPREAD_REACH = 80
#: From a finding to a word that qualifies it, as in "metastasis ... in transit".
QUALIFIER_REACH = 30
#: From a site to another disease that it is the place of.
DISEASE_REACH = 50
#: From a stage to its own TNM.
TNM_REACH = 16

# Distances, in words that are neither cues nor fillers.

#: From a cue to its site.
CUE_WORDS = 4
#: From a tumour to the site that it is named after: "carcinoma ... of the lung".
NAME_WORDS = 3
#: From a tumour to the site that it is placed in: "carcinoma ... in the lung".
PLACED_WORDS = 8

# Confidence in a morphology code.

#: For a name that the text only suspects.
UNCERTAIN_FACTOR = 0.5
#: The share of the taggers' doubt about a mention's extent that is doubt about its code.
SPAN_DOUBT = 0.25
#: A name with no noun such as "carcinoma" needs this much to make a case alone.
CREDIBLE_CODE = 0.35
#: A further tumour whose site no words give needs this much.
FURTHER_TUMOUR_CODE = 0.45
#: A code needs this much before its lead over the others counts.
LEADING_CODE = 0.45
#: A record with less is flagged.
SURE_CODE = 0.7
#: A code that is this many times as likely as any other is only doubted in favour of that one.
CLEAR_LEAD = 4.0
#: Like SURE_CODE, for the probability that a learnt ranker gives.
SURE_RANKED_CODE = 0.85

# Probability of a site.

#: With less, a document's site is a guess, which another document's site overrules.
GUESSED_SITE = 0.5
#: The most for an organ that only the stains of a metastasis point to.
HINTED_SITE = 0.45
#: A further tumour whose site no words give needs more.
FURTHER_TUMOUR_SITE = 0.7
#: A runner-up with less is not offered to a reviewer.
RUNNER_UP_SITE = 0.05
#: A record with less is flagged.
SURE_SITE = 0.9
#: A site that a tumour is named after is sure if it has this much.
NAMED_SITE = 0.6

# Support for a histology, from one statement.

CLINICAL_SUPPORT = 1.0
PATHOLOGY_SUPPORT = 2.0
#: A final diagnosis, an addendum or a person's correction.
FINAL_SUPPORT = 3.0
#: The clinician's question to the pathologist.
QUESTION_SUPPORT = 0.3
#: A rival with this share of the chosen histology's support puts the choice in doubt.
RIVAL_SHARE = 0.25

# How much a document is about a tumour. A plain mention counts 1, and the factors multiply.

#: A mention in the history, the request or a comment counts this much, whatever else holds.
BACKGROUND_PROMINENCE = 0.3
FINAL_PROMINENCE = 3.0
TYPED_PROMINENCE = 2.0
#: For a past tumour, and for one in situ.
LESSER_PROMINENCE = 0.5

# Votes for a subsite and a side, from one mention of the organ.

#: The words give it as the tumour's site.
STATED_VOTE = 4.0
MASS_VOTE = 2.0
RESECTION_VOTE = 1.5
SAMPLE_VOTE = 1.0
#: The second site of a list, and any mention of lymph nodes.
LISTED_VOTE = 0.5
PLAIN_VOTE = 0.4
EXAMINATION_VOTE = 0.3
MASSES_VOTE = 0.2
INVASION_VOTE = 0.1
#: A subsite needs this many votes.
SUBSITE_VOTES = 0.35
#: Tumours of a lobe, and their nodes, reach the hilum of the lung more often than they arise there.
HILUM_FACTOR = 1 / 3
#: For the answer to a form's "Tumour site".
FORM_FACTOR = 2.0
#: For a mention that is tied to another cancer.
OTHER_CANCER_FACTOR = 0.5
#: For an untied mention in the history or the follow-up, and again in an organ that has two tumours.
UNTIED_FACTOR = 0.25

# How well a tumour fits as the owner of a finding that no name of a tumour stands beside.

#: Its document has the number of a specimen that one of the tumour's documents has.
ACCESSION_FIT = 5.0
#: Its sentence, its specimen or its item names the tumour's organ.
SITE_BESIDE_FIT = 4.0
#: Its own document names this tumour, and none nearer to it.
LINKED_FIT = 3.5
#: Such findings are usually about this organ, as EGFR is about the lung.
USUAL_ORGAN_FIT = 4.0
#: Its document names the tumour's organ, or names the tumour only in the history.
SITE_IN_DOCUMENT_FIT = 1.0
#: Against a tumour that cannot spread, is only suspected, or is only known from the history.
UNLIKELY_OWNER_FIT = 1.0
#: Against a tumour that only later documents name.
NOT_YET_KNOWN_FIT = 1.5
#: With a smaller lead over the next tumour, a person should look.
CLEAR_FIT = 1.0
#: A finding from more days than this before a tumour's first document is not about it.
WORK_UP_DAYS = 180
#: A specimen or a numbered item names its organ within this many characters.
PART_HEAD = 45
#: A site that is more characters than this from a biopsy or an operation is not its object.
OBJECT_REACH = 40
#: A value belongs to a tumour named this many characters before it, unless a nearer one claims it.
FOLLOWS_WITHIN = 600
