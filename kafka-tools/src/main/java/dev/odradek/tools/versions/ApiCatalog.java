package dev.odradek.tools.versions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.odradek.protocol.message.ApiVersionsResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Every API of Kafka 3.9, including those for which this project has no messages. */
public final class ApiCatalog {
    private record Known(String name, int maxVersion, boolean ofBrokers) {}

    private final List<Known> byKey;

    public ApiCatalog() throws IOException {
        try (InputStream file = requireNonNull(ApiCatalog.class.getResourceAsStream("apis.txt"))) {
            byKey = new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(" ", -1))
                    .map(words -> new Known(words[0], Integer.parseInt(words[1]), words[2].equals("broker")))
                    .toList();
        }
    }

    /** What a broker offers and what else it might have, in the order of the keys. */
    public List<ApiSupport> compare(ApiVersionsResponse offer) {
        Map<Integer, ApiSupport> apis = new TreeMap<>();
        for (int key = 0; key < byKey.size(); key++) {
            if (byKey.get(key).ofBrokers) {
                apis.put(key, new ApiSupport(key, byKey.get(key).name, null, null, null));
            }
        }
        for (ApiVersionsResponse.ApiVersion offered : offer.apiKeys()) {
            ApiSupport api = support(offered.apiKey(), offered.minVersion(), offered.maxVersion());
            apis.put(api.key(), api);
        }
        return List.copyOf(apis.values());
    }

    private ApiSupport support(int key, int min, int max) {
        if (key < 0 || key >= byKey.size()) {
            return new ApiSupport(key, null, min, max, null);
        }
        Known known = byKey.get(key);
        return new ApiSupport(
                key, known.name, min, max, min > known.maxVersion ? null : Math.min(max, known.maxVersion));
    }
}
