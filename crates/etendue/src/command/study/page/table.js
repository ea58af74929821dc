// The study's data, the heading and the table. Users' text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);
const study = JSON.parse(byId("study").textContent);
const PALETTE = ["#56b4e9", "#e69f00", "#3cc79b", "#cc79a7", "#f0e442", "#ff7350", "#a599ff", "#cccccc"];

const colorOf = (index) => PALETTE[index % PALETTE.length];
const resultOf = (variant) => variant.measurements.at(-1);
const brief = (value) => String(Number(value.toPrecision(3)));
const scientific = (value) => (value ? value.toExponential(2) : "0");

function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function swatchedLabel(variant, index) {
  return element("span", {}, element("span", { class: "swatch", style: `background: ${colorOf(index)}` }), variant.label);
}

function showTable() {
  const cost = (result) => result.relative_mse * result.seconds;
  const efficiency = (result) => cost(resultOf(study.variants[0])) / cost(result);
  const columns = [
    { value: (result) => result.spp, text: String },
    { value: (result) => result.seconds, text: brief },
    { value: (result) => result.mse, text: scientific, best: Math.min },
    { value: (result) => result.relative_mse, text: scientific, best: Math.min },
    { value: (result) => result.psnr ?? Infinity, text: (psnr) => (isFinite(psnr) ? psnr.toFixed(2) : "∞"), best: Math.max },
    { value: (result) => result.flip, text: (flip) => flip.toFixed(4), best: Math.min },
    { value: efficiency, text: (ratio) => (isFinite(ratio) ? `${brief(ratio)}×` : "–"), best: Math.max },
  ];
  const results = study.variants.map(resultOf);
  const rows = study.variants.map((variant, index) => {
    const cells = columns.map(({ value, text, best }) => {
      const isBest = results.length > 1 && value(results[index]) === best?.(...results.map(value));
      return element("td", { class: isBest ? "best" : "" }, text(value(results[index])));
    });
    const settings = element("small", {}, variant.settings === variant.label ? "" : variant.settings);
    return element("tr", {}, element("td", {}, swatchedLabel(variant, index), settings), ...cells);
  });
  byId("results").tBodies[0].append(...rows);
}

document.title = `${study.scene}: Etendue study`;
document.querySelector("h1").textContent = study.scene;
byId("conditions").textContent = `${study.width}×${study.height}. ${study.conditions}`;
showTable();
