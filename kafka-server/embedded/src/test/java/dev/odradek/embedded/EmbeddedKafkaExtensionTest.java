package dev.odradek.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EmbeddedKafkaExtensionTest {
    @Nested
    class InAStaticField {
        @RegisterExtension
        static final EmbeddedKafkaExtension KAFKA = new EmbeddedKafkaExtension();

        private static EmbeddedKafka first;

        @BeforeAll
        static void remember(EmbeddedKafka kafka) {
            first = kafka;
        }

        @RepeatedTest(2)
        void testsShareOneCluster(EmbeddedKafka kafka) {
            assertThat(kafka).isSameAs(first).isSameAs(KAFKA.cluster());
            assertThat(kafka.folder()).exists();
        }
    }

    @Nested
    class InAnInstanceField {
        private static final List<EmbeddedKafka> USED = new ArrayList<>();

        @RegisterExtension
        final EmbeddedKafkaExtension extension = new EmbeddedKafkaExtension(EmbeddedKafka.brokers(2));

        @RepeatedTest(2)
        void eachTestHasItsOwnCluster(EmbeddedKafka kafka) {
            assertThat(USED).doesNotContain(kafka);
            assertThat(kafka.bootstrapServers().split(",", -1)).hasSize(2);
            USED.add(kafka);
        }

        @AfterAll
        static void allAreClosed() {
            assertThat(USED)
                    .isNotEmpty()
                    .allSatisfy(kafka -> assertThat(kafka.folder()).doesNotExist());
        }
    }

    @Test
    void saysSoWhenItIsNotRegistered() {
        assertThatThrownBy(new EmbeddedKafkaExtension()::cluster).hasMessageContaining("@RegisterExtension");
    }
}
