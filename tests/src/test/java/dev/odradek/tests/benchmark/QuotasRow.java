package dev.odradek.tests.benchmark;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;

/** Another row's load, while every client has every quota and comes near none. */
record QuotasRow(ProduceRow load) implements Row {
    private static final double OUT_OF_REACH = 1e12;

    @Override
    public String name() {
        return load.name();
    }

    @Override
    public List<Figure> measure(Trial trial) {
        setDefaults(trial, OUT_OF_REACH);
        List<Figure> figures = load.measure(trial);
        setDefaults(trial, null);
        return figures;
    }

    private static void setDefaults(Trial trial, Double value) {
        var change = new ClientQuotaAlteration(
                new ClientQuotaEntity(Collections.singletonMap(ClientQuotaEntity.CLIENT_ID, null)),
                Stream.of("producer_byte_rate", "consumer_byte_rate", "request_percentage")
                        .map(key -> new ClientQuotaAlteration.Op(key, value))
                        .toList());
        trial.threeBrokers()
                .admin(admin -> admin.alterClientQuotas(List.of(change)).all());
    }
}
