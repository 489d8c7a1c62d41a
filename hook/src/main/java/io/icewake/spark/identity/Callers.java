package io.icewake.spark.identity;

import io.icewake.delivery.HookSettings;
import io.icewake.model.UserSource;
import io.icewake.model.mask.Credentials;
import io.icewake.spark.internals.SparkConnect;
import io.icewake.spark.line.Line;
import io.icewake.spark.mask.FreeText;
import io.icewake.spark.support.WeakIdentityMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.jspecify.annotations.Nullable;

/** Works out who is calling, from what Spark's servers leave on the calling thread. */
public final class Callers {
  private static final String TAG_PREFIX = HookSettings.TAGS.key();
  private static final String JOB_TAGS = "spark.job.tags";
  private static final String CONNECT_USER = "SparkConnect_OperationTag_User_";
  private static final String CONNECT_SESSION = "_Session_";
  private static final String CONNECT_OPERATION = "_Operation_";

  private final SparkContext context;
  private final Map<String, String> thriftSessions = new ConcurrentHashMap<>();
  private final Map<String, String> thriftAddresses = new ConcurrentHashMap<>();
  private final WeakIdentityMap<SparkSession, String> kyuubiAddresses = new WeakIdentityMap<>();
  private final WeakIdentityMap<SparkSession, String> connectTags = new WeakIdentityMap<>();

  /** Null unless a session of Spark Connect has started. */
  private volatile @Nullable ClassLoader connectServer;

  public Callers(SparkContext context) {
    this.context = context;
  }

  public void connectServerIsIn(ClassLoader loader) {
    connectServer = loader;
  }

  public boolean servesConnect() {
    return connectServer != null;
  }

  public boolean inConnectOperation() {
    return servesConnect() && connectTag() != null;
  }

  public void thriftSessionOpened(String sessionId, @Nullable Object address) {
    if (address instanceof String known) {
      thriftAddresses.put(sessionId, known);
    }
  }

  public void thriftSessionClosed(String sessionId) {
    thriftAddresses.remove(sessionId);
  }

  public void thriftOperationStarted(String statementId, String sessionId) {
    thriftSessions.put(statementId, sessionId);
  }

  public void thriftOperationClosed(String statementId) {
    thriftSessions.remove(statementId);
  }

  /**
   * During an execution Spark copies the session's settings over the thread's properties, so a SET
   * could forge Connect's tag. This notes the real one while a statement is analyzed.
   */
  public void noteIdentity(SparkSession session) {
    String tag = connectTag();
    if (tag != null && context.getLocalProperty("spark.sql.execution.id") == null) {
      connectTags.put(session, tag);
    }
  }

  public Caller current(SparkSession session) {
    Map<String, String> settings = session.sessionState().conf().settings();
    Properties local = context.getLocalProperties();
    String group = local.getProperty("spark.jobGroup.id");
    String description = local.getProperty("spark.job.description");
    String sessionId = Line.SPARK.idOf(session);

    String connect = settings.containsKey(JOB_TAGS) ? connectTags.get(session) : connectTag();
    String kyuubiUser = local.getProperty("kyuubi.session.user");
    String thriftUser = CurrentUserContext.CURRENT_USER().get();
    String thriftSession = group == null ? null : thriftSessions.get(group);
    // A server's threads serve all its clients, so only the session's own tags can be trusted.
    Map<String, String> tags = new HashMap<>();
    synchronized (settings) {
      addTags(settings, tags);
    }
    if (kyuubiUser != null) {
      String statement = local.getProperty("kyuubi.statement.id");
      return new Caller(
          kyuubiUser,
          UserSource.KYUUBI,
          sessionId,
          statement,
          group,
          description,
          tags,
          kyuubiClient(session, local));
    } else if (connect != null) {
      return connectCaller(connect, group, tags);
    } else if (thriftUser != null) {
      String id = thriftSession != null ? thriftSession : sessionId;
      return new Caller(
          thriftUser,
          UserSource.THRIFT,
          id,
          group,
          group,
          description,
          tags,
          thriftAddresses.get(id));
    }
    // A request for a schema or a plan is no operation, and so has no tag.
    ClassLoader server = connectServer;
    SparkConnect.Client client = server == null ? null : SparkConnect.clientOf(session, server);
    if (client != null) {
      return connectCaller(client, null, group, tags);
    }
    addTags(local, tags);
    return new Caller(
        context.sparkUser(),
        UserSource.APPLICATION,
        sessionId,
        null,
        group,
        description,
        tags,
        null);
  }

  /** Null once it has changed: a SET could forge it, and several clients may share a session. */
  private @Nullable String kyuubiClient(SparkSession session, Properties local) {
    String key = "kyuubi.client.ipAddress";
    String now = local.getProperty(key, session.sessionState().conf().settings().get(key));
    return now != null && now.equals(kyuubiAddresses.getOrPut(session, now)) ? now : null;
  }

  private @Nullable String connectTag() {
    String tags = context.getLocalProperty(JOB_TAGS);
    if (tags != null && tags.contains(CONNECT_USER)) {
      for (String tag : tags.split(",", -1)) {
        if (tag.startsWith(CONNECT_USER)
            && tag.contains(CONNECT_SESSION)
            && tag.contains(CONNECT_OPERATION)) {
          return tag;
        }
      }
    }
    return null;
  }

  /** Connect's job description is the request itself, so it is left out. */
  private Caller connectCaller(String tag, @Nullable String group, Map<String, String> tags) {
    int session = tag.lastIndexOf(CONNECT_SESSION);
    int operation = tag.lastIndexOf(CONNECT_OPERATION);
    SparkConnect.Client client =
        new SparkConnect.Client(
            tag.substring(CONNECT_USER.length(), session),
            tag.substring(session + CONNECT_SESSION.length(), operation));
    return connectCaller(
        client, tag.substring(operation + CONNECT_OPERATION.length()), group, tags);
  }

  private Caller connectCaller(
      SparkConnect.Client client,
      @Nullable String operation,
      @Nullable String group,
      Map<String, String> tags) {
    String user = client.user();
    return new Caller(
        user.isEmpty() ? context.sparkUser() : user,
        user.isEmpty() ? UserSource.APPLICATION : UserSource.CONNECT,
        client.session(),
        operation,
        group,
        null,
        tags,
        null);
  }

  private static void addTags(Map<?, ?> from, Map<String, String> tags) {
    for (Map.Entry<?, ?> entry : from.entrySet()) {
      if (entry.getKey() instanceof String key && key.startsWith(TAG_PREFIX)) {
        String name = key.substring(TAG_PREFIX.length());
        String value = String.valueOf(entry.getValue()).strip();
        tags.put(
            name, Credentials.isSecretName(name) ? Credentials.MASK : FreeText.maskSecrets(value));
      }
    }
  }
}
