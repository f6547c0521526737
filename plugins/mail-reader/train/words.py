"""The two linear models that sum up a row's words: by their spelling, and by their meaning."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from formats import ROLES, WIDTH, Examples, Floats, Ints
from losses import Loss

# A spelling that fewer sources use could be a name, and would teach nothing of other mail.
LEAST_SOURCES = 3


def spelling_matrix(examples: Examples) -> tuple[Ints, sparse.csr_matrix]:
    """Return the spellings that enough sources use, and how often each row has each."""
    rows = np.repeat(np.arange(len(examples.gains)), examples.spelling_counts)
    sources = np.repeat(examples.sources, examples.options)[rows]
    spellings, users = np.unique(np.unique(examples.spellings << 16 | sources) >> 16, return_counts=True)
    spellings = spellings[users >= LEAST_SOURCES]
    kept = np.isin(examples.spellings, spellings)
    cells = rows[kept], np.searchsorted(spellings, examples.spellings[kept])
    return spellings, sparse.csr_matrix((np.ones(kept.sum()), cells), (len(examples.gains), len(spellings)))


def meaning_matrices(examples: Examples, vectors: Floats) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """Return two matrices whose product has, for each row and role, the scaled sum of its words' vectors."""
    rows = np.repeat(np.arange(len(examples.gains)), examples.meaning_counts)
    slots = rows * ROLES + examples.roles
    used, columns = np.unique(examples.vector_rows * ROLES + examples.roles, return_inverse=True)
    words = sparse.csr_matrix((np.bincount(slots)[slots] ** -0.5, (rows, columns)), (len(examples.gains), len(used)))
    places = (used % ROLES * WIDTH)[:, None] + np.arange(WIDTH)
    cells = vectors[used // ROLES].ravel(), places.ravel(), np.arange(len(used) + 1) * WIDTH
    return words, sparse.csr_matrix(cells, (len(used), ROLES * WIDTH))


def fit_linear(matrix: LinearOperator, loss: Loss, penalty: float) -> Floats:
    """Return the weights of a ridge model. Its intercept is dropped: the trees need none."""

    def objective(weights: Floats) -> tuple[float, Floats]:
        rest = weights[1:]
        value, slope, _ = loss(matrix @ rest + weights[0])
        return value + penalty * float(rest @ rest) / 2, np.append(slope.sum(), matrix.T @ slope + penalty * rest)

    start = np.zeros(matrix.shape[1] + 1)
    weights: Floats = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x[1:]
    return weights


def product(*matrices: sparse.csr_matrix) -> LinearOperator:
    first, *rest = map(aslinearoperator, matrices)
    return first @ rest[0] if rest else first
