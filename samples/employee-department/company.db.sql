CREATE TABLE Department (
  DeptId INTEGER PRIMARY KEY,
  Department VARCHAR(50) NOT NULL
);
INSERT INTO Department VALUES (101, 'Finance'), (102, 'Admin'), (103, 'Sales'), (104, 'Admin'), (105, 'IT'), (106, 'HR');

CREATE TABLE Employee (
  EmpId INTEGER PRIMARY KEY,
  EmpName VARCHAR(50) NOT NULL,
  DeptId INTEGER
);
INSERT INTO Employee VALUES
  (1, 'Employee A', 101), (2, 'Employee B', 102), (3, 'Employee C', 103), (4, 'Employee D', 107),
  (5, 'Employee E', 104), (6, 'Employee F', 105), (7, 'Employee G', 108), (8, 'Employee H', 106);
