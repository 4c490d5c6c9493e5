"""The labels of the bundled layers. A layer is all the mentions of one label."""

MORPHOLOGY = "MORFOLOGIA_NEOPLASIA"
#: `code` is the ICD-O topography, such as C50.4.
SITE = "SITE"
#: `value` is right, left or bilateral.
LATERALITY = "LATERALITY"
#: `value` is the normal form, such as "pT2 pN1mi M0".
TNM = "TNM"
#: `value` is the stage group, such as IIIB.
STAGE = "STAGE"
#: `value` is 1 to 4, low or high.
GRADE = "GRADE"
#: `value` is the score, such as "3+4=7".
GLEASON = "GLEASON"
#: `value` is the grade group, 1 to 5.
ISUP = "ISUP"
#: `code` names the marker, or several with one result ("er pr her2"), and `value` is the result.
MARKER = "MARKER"
#: `value` is a tumour's largest diameter in millimetres.
SIZE = "SIZE"
#: `value` is a melanoma's thickness in millimetres.
BRESLOW = "BRESLOW"
#: `code` names another number that staging needs, such as depth, and `value` is the number.
MEASUREMENT = "MEASUREMENT"
#: `value` is involved and examined lymph nodes, such as "2/15" or "2/?".
NODE_COUNT = "NODE_COUNT"
#: `code` is "nodes" with any stations, and `value` says whether involvement is present or absent.
NODE_STATE = "NODE_STATE"
#: `value` is negative or positive.
MARGINS = "MARGINS"
#: Lymphatic or vascular invasion, and perineural invasion. `value` is present or absent.
LVI, PNI = "LVI", "PNI"
#: `code` names a structure or a feature, such as serosa or ulceration, and `value` is present or absent.
INVASION = "INVASION"
#: `value` is the source of the findings that follow, such as imaging or resection, or a phase such as relapse.
SETTING = "SETTING"
#: A search for distant metastasis. `value` is negative, single or several.
WORK_UP = "WORK_UP"
#: `value` is female or male.
SEX = "SEX"
#: `value` is the patient's age in years.
AGE = "AGE"
#: `value` is YYYY-MM-DD, YYYY-MM or YYYY, and `code` is what it dates, such as birth or specimen.
DATE = "DATE"
#: `value` is a ground for a diagnosis, such as histology or cytology.
METHOD = "METHOD"
#: `value` is the kind of treatment, or several, and `code` is given or planned.
TREATMENT = "TREATMENT"
#: `value` is present or absent.
RECURRENCE = "RECURRENCE"
#: `value` is a place of distant spread, such as bone.
METASTASIS = "METASTASIS"
#: `value` is the performance status, 0 to 4.
ECOG = "ECOG"
#: No layer: the linker gives the fields a tumour's names under this label.
DIAGNOSIS = "DIAGNOSIS"
#: Their annotators leave out what is denied or doubted, so the context step only says whose they are, and if past.
AFFIRMED_LAYERS = frozenset({SEX, AGE, DATE, METHOD, TREATMENT, RECURRENCE, METASTASIS, ECOG})
