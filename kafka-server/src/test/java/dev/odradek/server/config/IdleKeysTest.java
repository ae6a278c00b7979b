package dev.odradek.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.config.Setting;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdleKeysTest {
    @ParameterizedTest
    @CsvSource({
        "port, listeners=PLAINTEXT://:PORT",
        "log.segment.ms, log.roll.ms",
        "offset.retention.minutes, offsets.retention.minutes",
        "rack.id, broker.rack",
        "log.retention.hours.per.topic, the topic config retention.ms",
        "fetch.message.max.bytes, the consumer's max.partition.fetch.bytes",
        "compresion.type, compression.type",
        "retention.ms, log.retention.ms",
        "Broker.ID, broker.id"
    })
    void suggestsWhatAnIgnoredKeyMeant(String key, String meant) {
        assertThat(IdleKeys.notes(Map.of(key, "1")))
                .singleElement()
                .asString()
                .startsWith(key + " is not a broker setting")
                .endsWith("Did you mean " + meant + "?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"num.replica.fetchers", "background.threads", "listener.name.in.num.network.threads"})
    void namesAnUnusedKafkaKeyWithoutItsValue(String key) {
        assertThat(IdleKeys.notes(Map.of(key, "secret")))
                .containsExactly(key + " is a Kafka setting that Odradek does not use");
    }

    @Test
    void saysWhyADeclaredKeyDoesNothing() {
        assertThat(IdleKeys.notes(Map.of(
                        "compression.gzip.level", "9",
                        "log.cleanup.policy", "delete",
                        "log.dir", "/a",
                        "log.dirs", "/b",
                        "log.retention.hours", "1",
                        "log.retention.ms", "1")))
                .containsExactly(
                        "compression.gzip.level=9 is accepted but has no effect: each codec runs at its default level",
                        "log.dir has no effect, because log.dirs is set",
                        "log.retention.hours has no effect, because log.retention.ms is set");
    }

    @Test
    void everyDeclaredOrGuardedKeyIsSpeltAsInKafkaOrSaysThatItIsOurs() {
        assertThat(IdleKeys.KafkaKeys.NAMES)
                .containsAll(BrokerKeys.TABLE.all().stream()
                        .filter(key -> !key.help().contains("Not in Kafka."))
                        .map(Setting::name)
                        .toList())
                .containsAll(
                        Safeguards.ALL.stream().map(Safeguards.Safeguard::key).toList());
    }
}
