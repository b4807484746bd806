import { computeSum } from '../../core/numbers.js';

interface TermEntry {
  idf: number;
  /** The documents that contain the term, and its weight in each. Parallel arrays, because scoring is the hot loop. */
  documents: number[];
  weights: number[];
}

/** TF-IDF cosine similarity over an inverted index, so a query's cost depends only on its own terms. */
export class TermIndex {
  private readonly entries = new Map<string, TermEntry>();
  private readonly size: number;

  constructor(documents: readonly (readonly string[])[]) {
    this.size = documents.length;
    const counts = documents.map(countTerms);
    for (const [term, documentFrequency] of countTerms(counts.flatMap((terms) => [...terms.keys()]))) {
      this.entries.set(term, { idf: this.computeIdf(documentFrequency), documents: [], weights: [] });
    }
    counts.forEach((terms, index) => {
      for (const [term, weight] of this.computeUnitVector(terms)) {
        const entry = this.entries.get(term)!;
        entry.documents.push(index);
        entry.weights.push(weight);
      }
    });
  }

  /** Returns each document's cosine similarity to `query`, from 0 to 1. */
  computeSimilarities(query: readonly string[]): Float64Array {
    const scores = new Float64Array(this.size);
    for (const [term, queryWeight] of this.computeUnitVector(countTerms(query))) {
      const entry = this.entries.get(term);
      if (!entry) continue;
      const { documents, weights } = entry;
      for (let index = 0; index < documents.length; index++)
        scores[documents[index]!]! += queryWeight * weights[index]!;
    }
    return scores;
  }

  getWeight(document: number, term: string): number {
    const entry = this.entries.get(term);
    return entry?.weights[entry.documents.indexOf(document)] ?? 0;
  }

  private computeUnitVector(counts: Map<string, number>): [term: string, weight: number][] {
    const vector = [...counts].map(([term, count]): [string, number] => [
      term,
      (1 + Math.log(count)) * (this.entries.get(term)?.idf ?? this.computeIdf(1)),
    ]);
    const length = Math.sqrt(computeSum(vector.map(([, weight]) => weight * weight)));
    for (const component of vector) component[1] /= length;
    return vector;
  }

  /** Returns BM25's inverse document frequency: near zero for a term in every document, and never negative. */
  private computeIdf(documentFrequency: number): number {
    return Math.log(1 + (this.size - documentFrequency + 0.5) / (documentFrequency + 0.5));
  }
}

function countTerms(terms: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
