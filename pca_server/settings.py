"""The server's settings; docs/hosting.md says what each one means.

Each is also an environment variable: `data_dir` is EIGENLENS_DATA_DIR.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from platformdirs import user_data_path
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from pca_server import host

if TYPE_CHECKING:
    from pca_core.reading import ReadLimits

MB = 10**6
USABLE = 0.8  # of the memory; the rest is for the system, and for estimates that fall short
IDLE_WORKER_MB, LEAST_SPARE_MB, MOST_WORKERS = 210, 200, 8
# With this much to spare, a worker can hold the largest table that is not kept in a temporary file.
AMPLE_MB = 2500


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="EIGENLENS_", env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    data_dir: Path = user_data_path("eigenlens", appauthor=False)
    store: Annotated[str, Field(pattern=r"^s3://[^/]+")] | None = None
    needs_volume: bool = False
    uploads: bool = True
    expiry_days: PositiveFloat | None = None
    proxies: NonNegativeInt = 0
    hosts: str | None = None
    embedding_sites: str | None = None

    memory_mb: PositiveFloat = Field(default_factory=lambda: host.memory_bytes() / MB)
    # gunicorn.conf.py sets these two, to tell each worker how it is run.
    workers: PositiveInt = 1
    threads: PositiveInt = 64

    # Each of these is lowered to what the memory allows; the properties below give the result.
    cache_mb: PositiveFloat = 1000
    max_upload_mb: PositiveFloat = 2000
    max_unpacked_mb: PositiveFloat | None = None
    max_cells: PositiveInt = 250_000_000
    max_columns: PositiveInt = 200_000

    max_disk_mb: PositiveFloat = 20_000
    max_line_mb: PositiveFloat = 10
    max_request_mb: PositiveFloat = 1
    max_heavy_jobs: PositiveInt = 2
    max_uploads_per_hour: PositiveInt = 2000

    @property
    def workers_that_fit(self) -> int:
        by_memory = int(USABLE * self.memory_mb / (IDLE_WORKER_MB + LEAST_SPARE_MB))
        return max(1, min(by_memory, host.processors(), MOST_WORKERS))

    @property
    def spare_mb(self) -> float:
        """What one worker may use for tables, beyond what it needs to start."""
        return max(USABLE * self.memory_mb / self.workers - IDLE_WORKER_MB, 20)

    @property
    def cache_bytes(self) -> float:
        return min(self.cache_mb, self.spare_mb / 5) * MB

    @property
    def max_upload_bytes(self) -> int:
        return int(self._fitted(self.max_upload_mb, per_spare_mb=0.1) * MB)

    @property
    def read_limits(self) -> ReadLimits:
        # gunicorn's own process reads the settings too, and must not pay 100 MB for pandas.
        from pca_core.reading import ReadLimits  # noqa: PLC0415

        return ReadLimits(
            unpacked_bytes=self._fitted(self.max_unpacked_mb or self.max_upload_mb, 0.1) * MB,
            cells=self._fitted(self.max_cells, per_spare_mb=4000),
            columns=self._fitted(self.max_columns, per_spare_mb=100),
            line_bytes=self.max_line_mb * MB,
            names_other_sheets=False,
        )

    def _fitted(self, limit: float, per_spare_mb: float) -> float:
        """Return a limit, or a round number in proportion to the spare memory if that is less."""
        if self.spare_mb >= AMPLE_MB:
            return limit
        return min(limit, float(f"{per_spare_mb * self.spare_mb:.2g}"))
