"""Thyroid and adrenal cortex."""

from dataclasses import replace

from cantemist_uima.oncology.derivation.scheme import Scheme

_T4 = """
    4b   prevertebral_fascia|carotid_artery|great_vessels
    4a   larynx|trachea|oesophagus|recurrent_nerve
"""
_SMALL = """
    2    20<size<=40
    1b   10<size<=20
    1a   size<=10
"""
_T_8 = _T4 + "3b strap_muscle\n 3a size>40\n" + _SMALL
_T_7 = _T4 + "3 extrathyroidal|strap_muscle|fat|soft_tissue\n 3 size>40\n" + _SMALL
_N = """
    1b   lateral_neck_nodes|supraclavicular_nodes
    1a   central_neck_nodes
    1    nodes
    0    !nodes
"""
_ADVANCED = """
    IVC  M1
    IVB  T4b
    IVA  T4a
    IVA  T1,2,3 N1b
    III  T1,2,3 N1a
"""
_ANAPLASTIC = "8020 8021 8030-8035"
_MEDULLARY = "8345-8347 8510 8512 8513"
_DIFFERENTIATED = "8050 8260 8290 8330-8344 8350"


def _thyroid(kind: str, edition: int, histologies: str, groups: str, t: str = "") -> Scheme:
    t = t or (_T_8 if edition == 8 else _T_7)
    return Scheme(f"{kind} thyroid carcinoma", (edition,), "C73", histologies, t=t, n=_N, groups=groups)


_THYROID = (
    _thyroid(
        "differentiated",
        8,
        _DIFFERENTIATED,
        """
        II   M1 age<55
        I    M0 age<55
        IVB  M1
        IVA  T4b
        III  T4a
        II   T3
        II   T1,2 N1
        I    T1,2 N0,x
        """,
    ),
    _thyroid(
        "differentiated",
        7,
        _DIFFERENTIATED,
        "II M1 age<45\n I M0 age<45" + _ADVANCED + "III T3 N0\n II T2 N0\n I T1 N0",
    ),
    *(_thyroid("medullary", edition, _MEDULLARY, _ADVANCED + "II T2,3 N0\n I T1 N0") for edition in (7, 8)),
    _thyroid("anaplastic", 8, _ANAPLASTIC, "IVC M1\n IVB T3b,4\n IVB N1\n IVA T1,2,3a N0"),
    _thyroid(
        "anaplastic",
        7,
        _ANAPLASTIC,
        "IVC M1\n IVB T4b\n IVA T4a",
        t="4b extrathyroidal|strap_muscle|fat|larynx|trachea|oesophagus\n 4a !extrathyroidal\n 4 size>0",
    ),
)
_ADRENAL_8 = Scheme(
    "adrenal cortex",
    (8,),
    "C74",
    "8010 8140 8290 8370",
    t="""
        4    adjacent_organ|kidney|liver|pancreas|spleen|diaphragm|vena_cava|upper_vena_cava|renal_vein
        3    fat
        2    size>50
        1    size<=50
    """,
    groups="""
        IV   M1
        III  T3,4
        III  T1,2 N1
        II   T2 N0
        I    T1 N0
    """,
)
_ADRENAL_7 = replace(_ADRENAL_8, editions=(7,), groups="IV T4\n IV T3 N1" + _ADRENAL_8.groups)
SCHEMES = (*_THYROID, _ADRENAL_8, _ADRENAL_7)
