package dev.odradek.server.api.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.DescribeUserScramCredentialsRequest;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse.Credential;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse.User;
import dev.odradek.server.api.group.GroupBroker;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.TestZooKeeper;
import dev.odradek.server.zk.ZkClient;
import java.util.List;
import org.junit.jupiter.api.Test;

class DescribeUserScramCredentialsHandlerTest {
    @Test
    void listsWhatKafkaStoredAndNoUserWhoHasOnlyQuotas() throws Exception {
        TestZooKeeper zooKeeper = new TestZooKeeper();
        zooKeeper.put("/config/users/alice", """
                {"version":1,"config":{"SCRAM-SHA-512":"salt=AA==,stored_key=AA==,server_key=AA==,iterations=4096"}}""");
        zooKeeper.put("/config/users/bob", "{\"version\":1,\"config\":{\"producer_byte_rate\":\"1\"}}");
        try (ZkClient zk = TestZooKeeper.connect(zooKeeper.config())) {
            var handler = new DescribeUserScramCredentialsHandler(new ConfigStore(zk), Runnable::run);
            var request = new DescribeUserScramCredentialsRequest();

            List<User> all = handler.handle(request.users(null), null).join().results();
            request.users(List.of(new DescribeUserScramCredentialsRequest.User().name("bob")));

            assertThat(all).extracting(User::user).containsExactly("alice");
            assertThat(all.get(0).credentialInfos())
                    .extracting(Credential::mechanism, Credential::iterations)
                    .containsExactly(tuple(2, 4096));
            assertThat(handler.handle(request, GroupBroker.context(0)).join().results())
                    .extracting(User::user, User::errorCode)
                    .containsExactly(tuple("bob", ErrorCode.RESOURCE_NOT_FOUND));
        }
    }
}
