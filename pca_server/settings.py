"""Each setting is also an environment variable: `data_dir` is EIGENLENS_DATA_DIR."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import PositiveFloat
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EIGENLENS_", env_ignore_empty=True, frozen=True)

    data_dir: Path = user_data_path("eigenlens", appauthor=False)
    max_upload_mb: PositiveFloat = 2000
    cache_mb: PositiveFloat = 1000  # for each worker

    @property
    def max_upload_bytes(self) -> int:
        return int(self.max_upload_mb * 1e6)
