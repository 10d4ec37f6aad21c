"""Least squares by the textbook, in exact fractions."""

from fractions import Fraction


def solved(rows):
    """Solve by Gauss-Jordan elimination for what stands right of the square part of these rows."""
    count = len(rows)
    for i in range(count):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j in set(range(count)) - {i}:
            rows[j] = [value - rows[j][i] * pivot for value, pivot in zip(rows[j], rows[i], strict=True)]
    return [row[count:] for row in rows]


def least_squares(columns, y, weights=None):
    """The estimates, the SSE and the diagonal of the inverse of XᵀWX."""
    columns = [[Fraction(value) for value in column] for column in columns]
    y = [Fraction(value) for value in y]
    weights = [Fraction(weight) for weight in weights or [1] * len(y)]

    def dot(a, b):
        return sum(w * p * q for w, p, q in zip(weights, a, b, strict=True))

    count = len(columns)
    rows = [
        [*(dot(a, b) for b in columns), dot(a, y), *(Fraction(i == j) for j in range(count))]
        for i, a in enumerate(columns)
    ]
    rows = solved(rows)
    estimates = [row[0] for row in rows]
    errors = [
        v - sum(e * column[i] for e, column in zip(estimates, columns, strict=True)) for i, v in enumerate(y)
    ]
    return estimates, dot(errors, errors), [row[1 + i] for i, row in enumerate(rows)]
