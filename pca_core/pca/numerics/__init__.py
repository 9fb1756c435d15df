"""The four steps of PCA, made fast and precise for tables of any size and shape.

Nothing here changes the answer that the steps in the folder above define.

    centered_table      stands for Z without storing it, and forms a block when one is needed
    moments             finds the means, variances and covariances in one pass over the table
    solvers             reaches the eigenvectors by the route that suits the table's shape
    subspace_iteration  finds a few eigenvectors of a large matrix without finding the rest
"""
