import java.sql.*;

/** For each port, prints a server-side prepared query's rows and then where it ran, as a BI tool would ask. */
public class WithJdbc {
  public static void main(String[] args) throws SQLException {
    for (int i = 1; i < args.length; i++) {
      String url = "jdbc:mariadb://127.0.0.1:" + args[i] + "/shop?user=root&useServerPrepStmts=true";
      try (Connection connection = DriverManager.getConnection(url)) {
        connection.getMetaData().getTables("shop", null, "%", null).close();
        connection.setAutoCommit(false);
        PreparedStatement statement = connection.prepareStatement(args[0]);
        statement.setInt(1, -5);
        print(statement.executeQuery(), 1);
        print(connection.createStatement().executeQuery("SHOW STATUS LIKE 'Last_query_engine'"), 2);
      }
    }
  }

  static void print(ResultSet rows, int firstColumn) throws SQLException {
    while (rows.next()) {
      for (int i = firstColumn; i <= rows.getMetaData().getColumnCount(); i++) System.out.print(rows.getObject(i) + ";");
    }
    System.out.println();
  }
}
