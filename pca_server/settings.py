"""The server's settings; docs/hosting.md says what each one means.

Each is also an environment variable: `data_dir` is EIGENLENS_DATA_DIR.
"""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from pca_core.reading import ReadLimits

MB = 10**6


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="EIGENLENS_", env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    data_dir: Path = user_data_path("eigenlens", appauthor=False)
    uploads: bool = True
    expiry_days: PositiveFloat | None = None
    proxies: NonNegativeInt = 0
    embedding_sites: str | None = None
    cache_mb: PositiveFloat = 1000

    max_upload_mb: PositiveFloat = 2000
    max_unpacked_mb: PositiveFloat | None = None
    max_disk_mb: PositiveFloat = 20_000
    max_cells: PositiveInt = 250_000_000
    max_columns: PositiveInt = 200_000
    max_line_mb: PositiveFloat = 10
    max_request_mb: PositiveFloat = 1
    max_heavy_jobs: PositiveInt = 2
    max_uploads_per_hour: PositiveInt = 2000

    @property
    def max_upload_bytes(self) -> int:
        return int(self.max_upload_mb * MB)

    @property
    def read_limits(self) -> ReadLimits:
        return ReadLimits(
            unpacked_bytes=(self.max_unpacked_mb or self.max_upload_mb) * MB,
            cells=self.max_cells,
            columns=self.max_columns,
            line_bytes=self.max_line_mb * MB,
        )
