package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;
import java.util.List;
import java.util.Map;

/** The standard load on the JDK's sockets, which Odradek uses where epoll is missing, and Apache Kafka always. */
record NioRow(String name) implements Row {
    @Override
    public List<Figure> measure(Trial trial) {
        if (trial.server() != Implementation.ODRADEK) {
            return Traffic.STANDARD.measure(trial, name);
        }
        trial.newBrokers(
                trial.ownBrokers(3).withEnvironment("KAFKA_OPTS", "-Dio.netty.transport.noNative=true"), Map.of());
        List<Figure> figures = Traffic.STANDARD.measure(trial, name);
        trial.close();
        return figures;
    }
}
