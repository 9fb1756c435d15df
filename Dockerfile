FROM python:3.14-slim

ENV PYTHONUNBUFFERED=1 \
    PORT=8050 \
    EIGENLENS_DATA_DIR=/data \
    EIGENLENS_NEEDS_VOLUME=true \
    EIGENLENS_MAX_UPLOAD_MB=200 \
    EIGENLENS_MAX_CELLS=25000000

WORKDIR /app
COPY requirements.txt .
# Some hosts run the image as a user of their own, so anyone may write to /data.
RUN pip install --no-cache-dir -r requirements.txt \
    && useradd --create-home --uid 10001 eigenlens \
    && install -d -o eigenlens -m 1777 /data

COPY app.py gunicorn.conf.py ./
COPY eigenlens eigenlens
COPY assets assets
COPY components components
COPY docs/hosting.md docs/
COPY pca_core pca_core
COPY pca_server pca_server
RUN python -m compileall -q .

USER 10001
EXPOSE 8050

HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:$PORT/healthz')"

# gunicorn listens on $PORT by itself, and gunicorn.conf.py sizes it.
CMD ["gunicorn", "app:server"]
