package dev.odradek.tools.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirrorSettingsTest {
    private static final String IN_FLIGHT = "max.in.flight.requests.per.connection";

    private final Map<String, String> consumer = new HashMap<>(Map.of("bootstrap.servers", "east:1"));
    private final Map<String, String> producer = new HashMap<>(Map.of("bootstrap.servers", "west:1"));
    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"acks, 0, acknowledges nothing", "transactional.id, t, no transactions", "bootstrap.servers, '', target"
    })
    void aProducerThatCannotMirrorIsRefused(String key, String value, String reason) {
        producer.put(key, value);
        assertThatThrownBy(this::settings).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"acks, 1", "enable.idempotence, False", IN_FLIGHT + ", 10"})
    void withoutIdempotenceOneRequestTravelsAtATime(String key, String value) {
        producer.put(key, value);
        assertThat(settings().producer()).containsEntry(IN_FLIGHT, 1);
    }

    @Test
    void automaticCommitsAreTurnedOffWithAWarning() {
        consumer.put("enable.auto.commit", "TRUE ");
        assertThat(settings().consumer("g", 0)).containsEntry("enable.auto.commit", false);
        assertThat(warnings).singleElement().asString().contains("enable.auto.commit=true has no effect");
    }

    @Test
    void eachTargetGetsAGroupAndEachStreamAName() {
        consumer.put("group.instance.id", "node");
        assertThat(settings().group("west")).isEqualTo("mirror-maker-west");
        assertThat(settings().consumer("g", 1)).containsEntry("group.instance.id", "node-1");
    }

    private MirrorSettings settings() {
        return new MirrorSettings(consumer, producer, warnings::add);
    }
}
