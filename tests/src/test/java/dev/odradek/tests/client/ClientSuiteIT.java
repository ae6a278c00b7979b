package dev.odradek.tests.client;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Implementation;
import java.util.List;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Our clients as an application uses them: the same cases on two of our brokers, and on two of Apache's. */
@ParameterizedClass
@EnumSource(names = {"ODRADEK", "APACHE_3"})
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class ClientSuiteIT {
    private static Cluster cluster;

    @Parameter
    Implementation brokers;

    @BeforeParameterizedClassInvocation
    static void start(Implementation brokers) {
        cluster = Cluster.of(List.of(brokers, brokers))
                .withRacks()
                .with("controlled.shutdown.enable", false)
                .start();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Nested
    class Producing extends ProducerCases {
        Producing() {
            super(ClientSuiteIT.cluster);
        }
    }

    @Nested
    class Consuming extends ConsumerCases {
        Consuming() {
            super(ClientSuiteIT.cluster);
        }
    }

    @Nested
    class Groups extends GroupCases {
        Groups() {
            super(ClientSuiteIT.cluster);
        }
    }

    @Nested
    class Transacting extends TransactionCases {
        Transacting() {
            super(ClientSuiteIT.cluster);
        }
    }

    @Nested
    class BadInput extends BadInputCases {
        BadInput() {
            super(ClientSuiteIT.cluster);
        }
    }

    /** Last, since these leave brokers stopped. */
    @Nested
    @Order(Integer.MAX_VALUE)
    class Faults extends FaultCases {
        Faults() {
            super(ClientSuiteIT.cluster);
        }
    }
}
