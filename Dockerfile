FROM python:3.14-slim

ENV PYTHONUNBUFFERED=1 \
    PORT=8050 \
    WEB_CONCURRENCY=2 \
    EIGENLENS_DATA_DIR=/data \
    EIGENLENS_MAX_UPLOAD_MB=200 \
    EIGENLENS_MAX_CELLS=25000000

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt \
    && useradd --create-home --uid 10001 eigenlens \
    && install -d -o eigenlens /data

COPY app.py ./
COPY eigenlens eigenlens
COPY assets assets
COPY components components
COPY pca_core pca_core
COPY pca_server pca_server
RUN python -m compileall -q .

USER eigenlens
VOLUME /data
EXPOSE 8050

HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD python -c "import urllib.request; urllib.request.urlopen('http://127.0.0.1:$PORT/healthz')"

# With threads, one slow upload does not hold a whole worker.
CMD ["sh", "-c", "exec gunicorn --bind 0.0.0.0:$PORT --threads 8 --timeout 120 app:server"]
