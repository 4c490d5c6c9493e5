// Prints what Medplum finds wrong in FHIR bundles: node validate.cjs VALIDATOR_FOLDER BUNDLE...
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { resolve } = require("node:path");

const [folder, ...files] = process.argv.slice(2);
const installed = createRequire(resolve(folder, "package.json"));
const { indexStructureDefinitionBundle, validateResource } = installed("@medplum/core");
const { readJson } = installed("@medplum/definitions");
const read = (path) => JSON.parse(readFileSync(path, "utf8"));

for (const name of ["types", "resources"]) indexStructureDefinitionBundle(readJson(`fhir/r4/profiles-${name}.json`));

function profileOf(resource) {
  const unnamed = { BodyStructure: "mcode-tumor", collection: "mcode-patient-bundle" };
  const name = resource.meta?.profile[0].split("/").pop() ?? unnamed[resource.type ?? resource.resourceType];
  if (!name) return undefined;
  const profile = read(resolve(folder, "package", `StructureDefinition-${name}.json`));
  // Medplum cannot match these slices, not even in mCODE's own examples.
  const sliced = ["Observation.hasMember", "Bundle.entry", "BodyStructure.identifier"];
  for (const element of profile.snapshot.element) {
    if (!sliced.includes(element.id)) continue;
    delete element.slicing;
    profile.snapshot.element = profile.snapshot.element.filter((one) => !one.id.startsWith(`${element.id}:`));
  }
  return profile;
}

for (const file of files) {
  const bundle = read(file);
  for (const resource of [bundle, ...bundle.entry.flatMap((entry) => entry.resource ?? [])]) {
    try {
      const warnings = validateResource(resource, { profile: profileOf(resource) });
      for (const warning of warnings) console.log(file, resource.resourceType, warning.details.text);
    } catch (error) {
      console.log(file, resource.resourceType, error.message);
    }
  }
}
