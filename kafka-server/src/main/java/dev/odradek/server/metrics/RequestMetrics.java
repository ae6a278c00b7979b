package dev.odradek.server.metrics;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Rates, sizes and timings of requests. An API appears with its first request. Each thread has its own recorders. */
@SuppressWarnings("EnumOrdinal") // The ordinals index arrays, and never leave this class.
public final class RequestMetrics {
    private static final MetricName.Group GROUP = new MetricName.Group("kafka.network", "RequestMetrics");
    private static final MetricName REQUESTS = GROUP.name("RequestsPerSec", "Requests answered.");
    private static final MetricName ERRORS = GROUP.name("ErrorsPerSec", "Errors in responses.");
    private static final MetricName BYTES = GROUP.name("RequestBytes", "Size of a request.");
    private static final MetricName TOTAL = GROUP.name("TotalTimeMs", "Time from a request's arrival to its answer.");
    private static final MetricName QUEUED = GROUP.name("RequestQueueTimeMs", "Time until work on a request began.");
    private static final MetricName LOCAL = GROUP.name("LocalTimeMs", "Time that a request took on the event loop.");
    private static final MetricName REMOTE =
            GROUP.name("RemoteTimeMs", "Time that a request waited for replicas, new data or another thread.");
    private static final MetricName THROTTLED = GROUP.name("ThrottleTimeMs", "Delay that a quota put on a client.");

    private static final int APIS = ApiKey.values().length;
    private static final int ERROR_CODES = ErrorCode.values().length;
    private static final int FOLLOWER_FETCH = APIS;
    private static final int NS_PER_US = 1000;
    private static final double MS_PER_US = 0.001;

    private final Metrics metrics;
    private final AtomicReferenceArray<Meter> errors = new AtomicReferenceArray<>(APIS * ERROR_CODES);
    private final FastThreadLocal<@Nullable Tally[]> tallies = new FastThreadLocal<>() {
        @Override
        protected @Nullable Tally[] initialValue() {
            return new Tally[APIS + 1];
        }
    };

    public RequestMetrics(Metrics metrics) {
        this.metrics = metrics;
    }

    /** {@code fromFollower} matters only for a fetch. */
    public void onAnswered(
            ApiKey api,
            int version,
            boolean fromFollower,
            int requestBytes,
            long queuedNs,
            long localNs,
            long remoteNs,
            long throttleMs) {
        int slot = fromFollower && api == ApiKey.FETCH ? FOLLOWER_FETCH : api.ordinal();
        @Nullable Tally[] ofThread = tallies.get();
        Tally tally = ofThread[slot];
        if (tally == null) {
            tally = new Tally(api, fromFollower);
            ofThread[slot] = tally;
        }
        tally.count(version);
        tally.bytes.record(requestBytes);
        tally.totalUs.record((queuedNs + localNs + remoteNs) / NS_PER_US);
        tally.queuedUs.record(queuedNs / NS_PER_US);
        tally.localUs.record(localNs / NS_PER_US);
        tally.remoteUs.record(remoteNs / NS_PER_US);
        tally.throttledMs.record(throttleMs);
    }

    public void onError(ApiKey api, ErrorCode error) {
        int slot = api.ordinal() * ERROR_CODES + error.ordinal();
        Meter meter = errors.get(slot);
        if (meter == null) {
            meter = metrics.meter(ERRORS.with("request", api.title()).with("error", error), "requests");
            errors.set(slot, meter);
        }
        meter.mark(1);
    }

    /** One thread's figures for one kind of request. */
    private final class Tally {
        final Recorder bytes;
        final Recorder totalUs;
        final Recorder queuedUs;
        final Recorder localUs;
        final Recorder remoteUs;
        final Recorder throttledMs;

        /** A fetch counts under two names. */
        private final List<String> requestNames;

        private final Meter[] @Nullable [] metersByVersion;

        Tally(ApiKey api, boolean fromFollower) {
            requestNames = api == ApiKey.FETCH
                    ? List.of("Fetch", fromFollower ? "FetchFollower" : "FetchConsumer")
                    : List.of(api.title());
            metersByVersion = new Meter[api.maxVersion() + 1][];
            bytes = recorder(BYTES, 1);
            totalUs = recorder(TOTAL, MS_PER_US);
            queuedUs = recorder(QUEUED, MS_PER_US);
            localUs = recorder(LOCAL, MS_PER_US);
            remoteUs = recorder(REMOTE, MS_PER_US);
            throttledMs = recorder(THROTTLED, 1);
        }

        private Recorder recorder(MetricName name, double scale) {
            Recorder recorder = new Recorder();
            for (String request : requestNames) {
                metrics.histogram(name.with("request", request), scale).include(recorder);
            }
            return recorder;
        }

        void count(int requestedVersion) {
            // ApiVersions is answered in version 0 to a client that asks for a version that we lack.
            int version = requestedVersion >= 0 && requestedVersion < metersByVersion.length ? requestedVersion : 0;
            Meter[] meters = metersByVersion[version];
            if (meters == null) {
                meters = requestNames.stream()
                        .map(request ->
                                metrics.meter(REQUESTS.with("request", request).with("version", version), "requests"))
                        .toArray(Meter[]::new);
                metersByVersion[version] = meters;
            }
            for (Meter meter : meters) {
                meter.mark(1);
            }
        }
    }
}
