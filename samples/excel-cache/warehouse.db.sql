CREATE TABLE NewCustomer (
  CustomerID INTEGER NOT NULL,
  CustomerName VARCHAR(50) NOT NULL,
  City VARCHAR(50),
  Since DATE
);
