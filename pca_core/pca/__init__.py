"""Principal component analysis of a table X with n rows and p columns, in four steps.

1. center.py         Z = (X − mean) / sd    move the cloud to the origin, and perhaps scale it
2. covariance.py     C = ZᵀZ / (n − 1)      measure how the columns vary together
3. eigenvectors.py   C·v = λ·v              find the cloud's own axes, the columns of V
4. rotate.py         T = Z·V                turn the cloud onto those axes

Each file opens with the function of the same name, and those four in a row are a whole PCA.

`fit.py` checks a table and returns a `Result` (`result.py`), which labels the answers.
`orientation.py` chooses the eigenvectors' signs. `numerics/` applies the steps a block at a
time, and takes another route to the same answer where that is faster or more precise: a small
table goes from Z straight to V by the SVD, and a wide one never forms C.
"""
