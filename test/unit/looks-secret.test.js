import { expect, it } from "vitest";
import { mayHoldSecret } from "../../src/core/looks-secret.js";

it.each([
  ["repo_hook: q7ZxK2mVb9TfL4wRj8HcN3yD", true],
  ["class: KubernetesV1beta1IngressController2", false],
  ["rev: 9f8e7d6c5b4a39219f8e7d6c5b4a39219f8e7d6c", false],
  ["integrity: sha512-q7ZxK2mVb9TfL4wRj8HcN3yDq7ZxK2mVb9TfL4wR", false],
])("takes the long value of %s for a secret: %s", (text, expected) => {
  expect(mayHoldSecret(text)).toBe(expected);
});
