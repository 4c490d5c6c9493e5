"""Kidney, bladder, prostate and testis."""

from dataclasses import replace

from cantemist_uima.oncology.derivation.scheme import Scheme

_NOT_UROTHELIAL = "8000-8110 8140-8231 8243-8248 8250-8576"
_BEYOND_NODES = "to_brain|to_liver|to_lung|to_pleura|to_peritoneum|to_adrenal|to_skin|to_other"


def _kidney(edition: int, beyond_the_kidney: str) -> Scheme:
    return Scheme(
        "kidney",
        (edition,),
        "C64",
        _NOT_UROTHELIAL,
        t=f"""
            4    gerota_fascia|adrenal|adjacent_organ|liver|pancreas|spleen|colon|diaphragm|abdominal_wall
            3c   upper_vena_cava
            3b   vena_cava
            3a   {beyond_the_kidney}
            2b   size>100
            2a   70<size<=100
            1b   40<size<=70
            1a   size<=40
        """,
        groups="""
            IV   M1
            IV   T4
            III  T3
            III  T1,2 N1
            II   T2 N0
            I    T1 N0
        """,
    )


_BLADDER_8 = Scheme(
    "bladder",
    (8,),
    "C67",
    t="""
        4b   pelvic_wall|abdominal_wall
        4a   prostate|seminal_vesicle|uterus|vagina
        3b   fat|through_muscularis|adventitia|serosa macroscopic
        3a   fat|through_muscularis|adventitia|serosa microscopic
        3    fat|through_muscularis|adventitia|serosa
        2b   outer_muscle resection
        2a   inner_muscle resection
        2    muscularis|inner_muscle|outer_muscle
        1    lamina_propria|submucosa
    """,
    n="""
        3    common_iliac_nodes
        2    positive>=2
        1    positive=1
        +    nodes
        0    !nodes
    """,
    m=f"""
        1b   to_bone|{_BEYOND_NODES}
        1a   to_distant_nodes
        1    distant
        0    !distant
    """,
    groups="""
        IVB   M1b
        IVA   M1a
        IVA   T4b
        IIIB  T1,2,3,4a N2,3
        IIIA  T1,2,3,4a N1
        IIIA  T3,4a N0
        II    T2 N0
        I     T1 N0
        0is   Tis N0
        0a    Ta N0
    """,
)
_BLADDER_7 = Scheme(
    "bladder",
    (7,),
    "C67",
    t=_BLADDER_8.t,
    n=_BLADDER_8.n,
    groups="""
        IV   M1
        IV   N1,2,3
        IV   T4b
        III  T3,4a N0
        II   T2 N0
        I    T1 N0
        0is  Tis N0
        0a   Ta N0
    """,
)
_PROSTATE_BEYOND = """
    4    rectum|pelvic_wall
    3b   seminal_vesicle
    3a   extraprostatic|through_capsule|fat|bladder_neck
"""
# The eighth edition has no subcategories of pT2, which is taken as stage II.
# A needle biopsy that finds no extension does not give a T.
_PROSTATE_8 = Scheme(
    "prostate",
    (8,),
    "C61",
    _NOT_UROTHELIAL,
    t=_PROSTATE_BEYOND
    + """
        2    confined resection
        2    !extraprostatic resection
    """,
    m=f"""
        1c   {_BEYOND_NODES}
        1b   to_bone
        1a   to_distant_nodes
        1    distant
        0    !distant
    """,
    groups="""
        IV   M1
        IV   N1
        III  T3,4 N0
        II   T2b,2c N0
        II   T2 N0 resection
        I    T1a,1b,1c,2a N0
    """,
)
_PROSTATE_7 = replace(
    _PROSTATE_8,
    editions=(7,),
    t=_PROSTATE_BEYOND
    + """
        2c   both_lobes resection
        2    confined resection
        2    !extraprostatic resection
    """,
    groups="""
        IV   M1
        IV   N1
        IV   T4
        III  T3 N0
        II   T2b,2c N0
        I    T1a,1b,1c,2a N0
    """,
)
# With involved nodes the group depends on the serum markers, which are not read.
_TESTIS = Scheme(
    "testis",
    (7, 8),
    "C62",
    "9061-9102",
    t="""
        4    scrotum
        3    spermatic_cord
        2    lvi|tunica_vaginalis
        1    !lvi resection
    """,
    n="""
        +    nodes
        0    !nodes
    """,
    m="""
        1b   to_bone|to_brain|to_liver|to_peritoneum|to_adrenal|to_skin|to_other
        1a   to_lung|to_distant_nodes
        1    distant
        0    !distant
    """,
    groups="""
        IIIC  M1b
        III   M1
        I     T1a,1b,2,3,4 N0
    """,
)
SCHEMES = (
    _kidney(8, "fat|through_capsule|renal_vein|pelvicalyceal"),
    _kidney(7, "fat|through_capsule|renal_vein"),
    *(_BLADDER_8, _BLADDER_7, _PROSTATE_8, _PROSTATE_7, _TESTIS),
)
