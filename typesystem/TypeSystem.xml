<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>cantemist-uima</name>
  <description>Every type that the annotators of cantemist-uima read and write.</description>
  <version>3</version>
  <types>
    <typeDescription>
      <name>de.tudarmstadt.ukp.dkpro.core.api.metadata.type.DocumentMetaData</name>
      <description>Identifies the document, as in DKPro Core.</description>
      <supertypeName>uima.tcas.DocumentAnnotation</supertypeName>
      <features>
        <featureDescription>
          <name>documentTitle</name>
          <description>Title to show.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>documentId</name>
          <description>Name of the document: the stem of the file that it was first read from.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>documentUri</name>
          <description>Address of the document. Not set here.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>collectionId</name>
          <description>Collection of the document. Not set here.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>documentBaseUri</name>
          <description>Address of the collection. Not set here.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>isLastSegment</name>
          <description>Marks the last part of a split document. Not set here.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</name>
      <description>A sentence or a heading, as in DKPro Core.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>id</name>
          <description>Identifier from another tool. Not set here.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</name>
      <description>A word, a number or a punctuation mark, as in DKPro Core.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>id</name>
          <description>Identifier from another tool. Not set here.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.Candidate</name>
      <description>A span that one recogniser proposes.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>label</name>
          <description>Class of the span, such as MORFOLOGIA_NEOPLASIA.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>code</name>
          <description>Code of the span, if the recogniser knows one.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>value</name>
          <description>Value of the finding, if it has one.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>score</name>
          <description>The recogniser's confidence, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Float</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>source</name>
          <description>Name of the pipeline step that wrote it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.TokenScores</name>
      <description>A tagger's probability of each tag for each token of the sentence that this covers.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>tags</name>
          <description>The tags, separated by tabs. The first is O.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>values</name>
          <description>A row for each token and a column for each tag, row after row.</description>
          <rangeTypeName>uima.cas.FloatArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>source</name>
          <description>Name of the pipeline step that wrote it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.DictionaryFeatures</name>
      <description>The eight dictionary features of each subword of the sentence that this covers.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>values</name>
          <description>A row for each subword and a column for each feature, row after row.</description>
          <rangeTypeName>uima.cas.FloatArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>source</name>
          <description>Name of the pipeline step that wrote it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.Section</name>
      <description>A section of a report, from its heading to the next one.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>name</name>
          <description>Standard name of the section, such as antecedentes_familiares.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.Specimen</name>
      <description>What a pathology report says of one numbered or lettered specimen.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>name</name>
          <description>Its number or letter, or a range such as A-C. The parts of a report that describe one specimen share it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.ContextCue</name>
      <description>Words that negate, doubt or attribute to a relative, such as sin or madre.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>negation, uncertainty, hypothetical, general, family, other or historical.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.ContextScope</name>
      <description>The words that a cue governs.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>negation, uncertainty, hypothetical, general, family, other or historical.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>cue</name>
          <description>The cue.</description>
          <rangeTypeName>cantemist.type.ContextCue</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.DocumentFacts</name>
      <description>What is known of the document apart from its text.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>patient</name>
          <description>Id of the patient, as it was given.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>date</name>
          <description>Date of the document, as YYYY-MM-DD.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>sex</name>
          <description>female or male, where a column, a message or a header states it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>birth_date</name>
          <description>The patient's date of birth, as YYYY-MM-DD.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>unidentified</name>
          <description>The place for the patient's id was empty, or held a placeholder.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>report</name>
          <description>The laboratory's number for the report, which its versions share.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>status</name>
          <description>Of this version: preliminary, final, corrected or cancelled.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>issued</name>
          <description>When this version was issued, as YYYYMMDDhhmmss.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.KeptColumn</name>
      <description>A cell of the input table that is carried to the output.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>name</name>
          <description>Heading of the column.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>value</name>
          <description>The cell, as text.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>position</name>
          <description>Place among the kept columns, from 0.</description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.Step</name>
      <description>Records that a pipeline step has run, so that finding nothing differs from not having looked.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>name</name>
          <description>Name of the step.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>annotator</name>
          <description>Annotator that the step ran.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>encoder</name>
          <description>Pretrained encoder that the step ran, if it has one.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>stand_in_for</name>
          <description>Encoder that the pipeline asks for, if another one ran in its place.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.EntityMention</name>
      <description>A final mention. Every feature is primitive, so that INCEpTION can make a layer of it.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>label</name>
          <description>Class of the mention, such as MORFOLOGIA_NEOPLASIA.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>code</name>
          <description>Code of the finding, such as the ICD-O morphology 8500/3 or the site C50.4.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>value</name>
          <description>Value of the finding, such as 22 for a Ki-67 index or IIIB for a stage.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>confidence</name>
          <description>Confidence in the span, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Float</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>code_confidence</name>
          <description>Confidence in the code, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Float</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>alternatives</name>
          <description>Other codes with their confidences, best first, such as 8500/32=0.12 8010/3=0.04.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>term</name>
          <description>Name of the code.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>negated</name>
          <description>The text denies the finding. Unset if no step has judged this.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>uncertain</name>
          <description>The text doubts the finding. Unset if no step has judged this.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>subject</name>
          <description>Whose finding it is: patient, family_member or other. Unset if no step has judged this.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>historical</name>
          <description>The finding lies in the past, as in a history of melanoma. Unset if no step has judged this.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>section</name>
          <description>Section of the report that holds the mention. Unset if no step has judged this.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>fragments</name>
          <description>The parts of a discontinuous mention, in code points from its beginning, such as 0 9;17 28.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>source</name>
          <description>Names of the pipeline steps that found it, joined by +.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>set_by_person</name>
          <description>The values that a person gave in review, separated by spaces, such as span code.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>stamp</name>
          <description>Checksum of the values that a pipeline wrote. If it is missing or no longer fits, a person made or corrected the mention, and pipelines leave it alone.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.Tumour</name>
      <description>A primary tumour of the patient, as this document tells of it. It covers the words of its diagnosis.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>number</name>
          <description>Its place among the document's tumours, from 1.</description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>main</name>
          <description>The document is chiefly about this tumour.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>suspected</name>
          <description>The document only suspects it.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>historical</name>
          <description>The document names it only as a past tumour.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>by_pathology</name>
          <description>Its histology comes from a pathology result, not from clinical wording alone.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>resected</name>
          <description>Its histology comes from the resected primary, and so overrules a biopsy's.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>site</name>
          <description>ICD-O topography of the primary, such as C50.4. C80.9 is an unknown primary.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>site_confidence</name>
          <description>Confidence in the site's first three characters, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Float</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>laterality</name>
          <description>right, left or bilateral.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>histology</name>
          <description>The four digits of ICD-O-3.2, such as 8500.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>behaviour</name>
          <description>Behaviour of the primary, 0 to 3.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>grade</name>
          <description>1 to 4.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>t</name>
          <description>T category without its prefix, such as 1c.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>n</name>
          <description>N category without its prefix.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>m</name>
          <description>M category without its prefix.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>tnm</name>
          <description>The three categories with their prefixes, such as pT1c pN0 M0.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>stage</name>
          <description>Stage group, such as IIIB.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>distant_metastasis</name>
          <description>The document affirms spread beyond the regional nodes.</description>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>er</name>
          <description>Oestrogen receptor: positive, negative or equivocal.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>pr</name>
          <description>Progesterone receptor: positive, negative or equivocal.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>her2</name>
          <description>HER2: positive, negative or equivocal.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>ki67</name>
          <description>Ki-67 index, as a percentage.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>alk</name>
          <description>ALK: positive, negative or equivocal.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>pdl1</name>
          <description>PD-L1: positive, negative or equivocal.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>egfr</name>
          <description>EGFR: mutated or wild_type.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>kras</name>
          <description>KRAS: mutated or wild_type.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>nras</name>
          <description>NRAS: mutated or wild_type.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>braf</name>
          <description>BRAF: mutated or wild_type.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>values</name>
          <description>The values of the record's other columns, such as a size or a user's own.</description>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>cantemist.type.TumourValue</elementType>
        </featureDescription>
        <featureDescription>
          <name>review</name>
          <description>Why a person should look, as keys separated by spaces, such as doubtful_code.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>set_by_person</name>
          <description>The values that rest on a person's correction, separated by spaces, such as site histology.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>evidence</name>
          <description>Where each value was read.</description>
          <rangeTypeName>uima.cas.FSArray</rangeTypeName>
          <elementType>cantemist.type.TumourEvidence</elementType>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.TumourValue</name>
      <description>One value of a tumour, in a column that has no feature of its own.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>column</name>
          <description>The column, such as size_mm.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>value</name>
          <description>The value, as a table would show it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.TumourEvidence</name>
      <description>The words that give one value of a tumour.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>column</name>
          <description>The column that they give, such as site.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.TumourLinking</name>
      <description>Records what the tumours were linked from, so that a later correction is noticed.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>stamp</name>
          <description>Checksum of the mentions. If it no longer fits, the tumours are linked again before they are used.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>linked</name>
          <description>The values that each tumour was given, as JSON. A person set any value that differs, and deleted any tumour that is missing.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>findings</name>
          <description>Each finding that the record reads, with the tumour that it belongs to, as JSON. Those that belong to none are attached when the patient's documents are merged.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.FieldDeclaration</name>
      <description>A column that a user's annotator adds to the tumour record, so that a table made later has it too.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>declaration</name>
          <description>Its name, type, labels and rule, as JSON. It holds no code.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>position</name>
          <description>Place among the user's columns, from 0.</description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cantemist.type.BratSource</name>
      <description>The BRAT file that the document was read from, kept so that its relations, events, attributes and notes can be written again.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>lines</name>
          <description>The lines of the .ann file.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
